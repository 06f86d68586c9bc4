// The test port for Seta's Unity bridge: frames over TCP, for Eclipse Titan.
#ifndef SetaPort_HH
#define SetaPort_HH

#include "SetaBridge.hh"

#include <string>

namespace SetaBridge {

class SetaPort : public SetaPort_BASE {
public:
  SetaPort(const char *name = NULL);
  ~SetaPort();

protected:
  void user_unmap(const char *system_port, Map_Params &parameters);
  void outgoing_send(const Address &address);
  void outgoing_send(const Frame &frame);

private:
  void Handle_Fd_Event_Readable(int);
  void deliver_frames();
  void give_up(const char *reason);
  void disconnect();

  // -1 while there is no connection.
  int connection;
  // What has arrived of frames that are not yet whole.
  std::string received;
};

} // namespace SetaBridge

#endif
