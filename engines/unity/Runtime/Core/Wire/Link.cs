#if UNITY_EDITOR || DEVELOPMENT_BUILD || SETA_BRIDGE
using System;
using System.IO;
using System.Net.Sockets;

namespace Seta
{
    /// <summary>
    /// Frames over TCP: a little-endian length of four bytes, and then so many more.
    /// Whatever ends the connection is an <see cref="IOException"/>.
    /// </summary>
    sealed class Link : IDisposable
    {
        public const int Header = 4;
        public const int LargestFrame = 16 << 20;

        // A peer that stops reading may hold up the game for no longer than this.
        const int SendMilliseconds = 2000;

        readonly Socket socket;
        readonly Func<int, bool> isLength;
        byte[] received = new byte[4096];
        int count;

        /// <param name="isLength">Whether the protocol has frames of a length.</param>
        public Link(Socket socket, Func<int, bool> isLength)
        {
            this.socket = socket;
            this.isLength = isLength;
            socket.NoDelay = true;
            socket.SendTimeout = SendMilliseconds;
        }

        /// <summary>Whether something can be read or accepted within so many seconds.</summary>
        public static bool IsReady(Socket socket, double wait)
        {
            var microseconds = Math.Max(0, Math.Min(wait * 1e6, int.MaxValue));
            return socket.Poll((int)microseconds, SelectMode.SelectRead);
        }

        /// <summary>The next frame, or null if it is not yet whole. Its parts are kept.</summary>
        /// <param name="wait">Seconds to wait for the first bytes.</param>
        public byte[] Receive(double wait)
        {
            try
            {
                while (count < Needed())
                {
                    if (!IsReady(socket, wait))
                        return null;
                    ReadMore();
                    wait = 0;
                }
            }
            catch (SocketException error)
            {
                throw new IOException(error.Message, error);
            }
            var size = Needed();
            var frame = new byte[size - Header];
            Buffer.BlockCopy(received, Header, frame, 0, frame.Length);
            count -= size;
            Buffer.BlockCopy(received, size, received, 0, count);
            return frame;
        }

        /// <summary>Sends the first bytes of a buffer, whose header it fills in.</summary>
        public void Send(byte[] buffer, int size)
        {
            for (var i = 0; i < Header; i++)
                buffer[i] = (byte)((size - Header) >> (8 * i));
            try
            {
                for (var sent = 0; sent < size;)
                    sent += socket.Send(buffer, sent, size - sent, SocketFlags.None);
            }
            catch (SocketException error)
            {
                throw new IOException(error.Message, error);
            }
        }

        public void Dispose() => socket.Close();

        // The size of the next frame with its header, as far as it is known.
        int Needed()
        {
            if (count < Header)
                return Header;
            long length = 0;
            for (var i = 0; i < Header; i++)
                length |= (long)received[i] << (8 * i);
            if (length > LargestFrame || !isLength((int)length))
                throw new IOException($"no frame is {length} bytes long");
            return Header + (int)length;
        }

        void ReadMore()
        {
            if (count == received.Length)
                Array.Resize(ref received, 2 * count);
            var read = socket.Receive(received, count, received.Length - count, SocketFlags.None);
            if (read == 0)
                throw new EndOfStreamException("the other side has closed the connection");
            count += read;
        }
    }
}
#endif
