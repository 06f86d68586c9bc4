#include "SetaPort.hh"

#include <cerrno>
#include <cstring>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>

namespace SetaBridge {

namespace {

// Sizes in bytes. A text is padded with at least one NUL.
const size_t LENGTH = 4, COMMAND = 48, ID = 24, FLAGS = 24, TEXT = 512, POSITION = 12;
const size_t RECORD = ID + FLAGS + TEXT + POSITION;
const size_t LARGEST_FRAME = 16 << 20;

// False if the text does not fit its field.
bool put(std::string &bytes, const UNIVERSAL_CHARSTRING &text, size_t size) {
  TTCN_Buffer utf8;
  text.encode_utf8(utf8);
  std::string field(utf8.get_data(), utf8.get_data() + utf8.get_len());
  if (field.size() >= size || field.find('\0') != std::string::npos) {
    return false;
  }
  field.resize(size);
  bytes += field;
  return true;
}

// Moves `at` past the field. False if no NUL ends the text.
bool take(const char *&at, UNIVERSAL_CHARSTRING &text, size_t size) {
  size_t length = strnlen(at, size);
  text.decode_utf8(length, reinterpret_cast<const unsigned char *>(at));
  at += size;
  return length < size;
}

bool encode(const Frame &frame, std::string &bytes) {
  size_t length = COMMAND + RECORD * frame.items().size_of();
  for (size_t i = 0; i < LENGTH; i++) {
    bytes += static_cast<char>(length >> (8 * i));
  }
  bool fits = put(bytes, frame.command(), COMMAND);
  for (int i = 0; fits && i < frame.items().size_of(); i++) {
    const Item &item = frame.items()[i];
    fits = put(bytes, item.id(), ID) && put(bytes, item.flags(), FLAGS) &&
           put(bytes, item.text(), TEXT) && put(bytes, item.position(), POSITION);
  }
  return fits;
}

bool decode(const char *at, size_t records, Frame &frame) {
  bool is_sound = take(at, frame.command(), COMMAND);
  frame.items().set_size(records);
  for (int i = 0; is_sound && i < frame.items().size_of(); i++) {
    Item &item = frame.items()[i];
    is_sound = take(at, item.id(), ID) && take(at, item.flags(), FLAGS) &&
               take(at, item.text(), TEXT) && take(at, item.position(), POSITION);
  }
  return is_sound;
}

size_t length_of(const std::string &bytes) {
  size_t length = 0;
  for (size_t i = 0; i < LENGTH; i++) {
    length |= size_t(static_cast<unsigned char>(bytes[i])) << (8 * i);
  }
  return length;
}

// A connected socket, or -1.
int open_socket(const addrinfo &place) {
  int made = socket(place.ai_family, place.ai_socktype, place.ai_protocol);
  if (made < 0) {
    return -1;
  }
  // This bounds both connecting and sending, which no timer of a test case could interrupt.
  long microseconds = static_cast<long>(1e6 * static_cast<double>(tsp__timeout));
  timeval limit = {microseconds / 1000000, microseconds % 1000000};
  int on = 1;
  setsockopt(made, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
  setsockopt(made, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  if (connect(made, place.ai_addr, place.ai_addrlen) != 0) {
    close(made);
    return -1;
  }
  return made;
}

} // namespace

SetaPort::SetaPort(const char *name) : SetaPort_BASE(name), connection(-1) {}

SetaPort::~SetaPort() { disconnect(); }

void SetaPort::user_unmap(const char *, Map_Params &) { disconnect(); }

void SetaPort::outgoing_send(const Address &address) {
  disconnect();
  addrinfo hints = addrinfo(), *places = NULL;
  hints.ai_socktype = SOCK_STREAM;
  if (getaddrinfo(address.host(), int2str(address.number()), &hints, &places) == 0) {
    for (addrinfo *place = places; place && connection < 0; place = place->ai_next) {
      connection = open_socket(*place);
    }
    freeaddrinfo(places);
  }
  if (connection >= 0) {
    Handler_Add_Fd_Read(connection);
  }
  incoming_message(BOOLEAN(connection >= 0));
}

void SetaPort::outgoing_send(const Frame &frame) {
  std::string bytes;
  if (!encode(frame, bytes)) {
    return give_up("a text is too long for its field, or holds a NUL");
  }
  for (size_t sent = 0; sent < bytes.size();) {
    ssize_t count = ::send(connection, &bytes[sent], bytes.size() - sent, MSG_NOSIGNAL);
    if (count >= 0) {
      sent += count;
    } else if (errno != EINTR) {
      return give_up("the game takes no more requests");
    }
  }
}

void SetaPort::Handle_Fd_Event_Readable(int) {
  char piece[1 << 16];
  ssize_t count = recv(connection, piece, sizeof piece, 0);
  if (count > 0) {
    received.append(piece, count);
    deliver_frames();
  } else if (count == 0 || errno != EINTR) {
    give_up("the game closed the connection");
  }
}

void SetaPort::deliver_frames() {
  while (received.size() >= LENGTH) {
    size_t length = length_of(received);
    if (length > LARGEST_FRAME || length % RECORD != COMMAND) {
      return give_up("the game's reply is garbled: no frame has that length");
    }
    if (received.size() < LENGTH + length) {
      return;
    }
    Frame frame;
    if (!decode(&received[LENGTH], length / RECORD, frame)) {
      return give_up("the game's reply is garbled: a text has no end");
    }
    received.erase(0, LENGTH + length);
    incoming_message(frame);
  }
}

void SetaPort::give_up(const char *reason) {
  disconnect();
  incoming_message(Fault(reason));
}

void SetaPort::disconnect() {
  if (connection >= 0) {
    Handler_Remove_Fd_Read(connection);
    close(connection);
  }
  connection = -1;
  received.clear();
}

} // namespace SetaBridge
