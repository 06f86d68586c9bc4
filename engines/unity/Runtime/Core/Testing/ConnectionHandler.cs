#if UNITY_EDITOR || DEVELOPMENT_BUILD || SETA_BRIDGE
using System;
using System.Collections.Generic;
using System.IO;
using System.Net;
using System.Net.Sockets;

namespace Seta
{
    /// <summary>
    /// Serves one tester at a time. It has no thread of its own, so a game that freezes stops
    /// answering, and commands may touch anything.
    /// </summary>
    public sealed class ConnectionHandler : IDisposable
    {
        const int DefaultPort = 11009;

        readonly TestingManager manager;
        readonly Action<string> log;
        readonly Socket listener;
        readonly List<ViewState> states = new List<ViewState>();
        byte[] reply = new byte[0];
        Link tester;
        bool owesReply;
        Exception failure;

        /// <summary>Listens on the port in SETA_PORT, or on 11009. With 0, on any that is free.</summary>
        /// <param name="address">Loopback, unless given. Whoever reaches it controls the game.</param>
        public ConnectionHandler(TestingManager manager, Action<string> log, IPAddress address = null)
        {
            this.manager = manager;
            this.log = log;
            var place = new IPEndPoint(address ?? IPAddress.Loopback, Port());
            listener = new Socket(place.AddressFamily, SocketType.Stream, ProtocolType.Tcp);
            try
            {
                listener.Bind(place);
                listener.Listen(8);
            }
            catch (SocketException error)
            {
                listener.Close();
                throw new IOException(
                    $"Seta cannot listen on {place}: {error.Message}. Set SETA_PORT to another port.");
            }
            log($"Seta listens on {listener.LocalEndPoint}");
        }

        public bool IsConnected => tester != null;

        /// <summary>
        /// Call this after each frame's updates. It answers the last request, on which the frame
        /// has had its effect, and carries out the next.
        /// </summary>
        /// <param name="wait">Seconds to wait for a request. It returns as soon as one comes.</param>
        public void Poll(double wait = 0)
        {
            try
            {
                if (owesReply)
                    Answer();
                var frame = tester == null ? Accept(wait) : tester.Receive(wait);
                if (frame != null)
                    Execute(frame);
            }
            catch (Exception error) when (error is IOException || error is SocketException)
            {
                if (!(error is EndOfStreamException))
                    log($"Seta has dropped its tester: {error.Message}");
                Disconnect();
            }
        }

        public void Dispose()
        {
            Disconnect();
            listener.Close();
        }

        static int Port()
        {
            var text = Environment.GetEnvironmentVariable("SETA_PORT");
            if (string.IsNullOrEmpty(text))
                return DefaultPort;
            if (!ushort.TryParse(text, out var port))
                throw new IOException($"SETA_PORT is `{text}`, and must be a port up to 65535.");
            return port;
        }

        byte[] Accept(double wait)
        {
            if (!Link.IsReady(listener, wait))
                return null;
            tester = new Link(listener.Accept(), Records.IsLength);
            return tester.Receive(0);
        }

        void Execute(byte[] frame)
        {
            owesReply = true;
            failure = null;
            try
            {
                manager.Execute(Records.Read(frame));
            }
            catch (Exception error)
            {
                failure = error;
            }
        }

        void Answer()
        {
            owesReply = false;
            int size;
            try
            {
                // The tester may kill the game as soon as it has the reply.
                manager.Trace.Flush();
                size = failure == null ? WriteView() : WriteError(failure);
            }
            catch (Exception error)
            {
                size = WriteError(error);
            }
            tester.Send(reply, size);
        }

        int WriteView()
        {
            manager.View(states);
            return Records.Write(ref reply, "view state", states);
        }

        int WriteError(Exception error)
        {
            var reason = error.Message;
            if (!(error is Refusal))
            {
                log($"A request from Seta threw {error}");
                reason = $"{error.GetType().Name} in the game: {reason}";
            }
            try
            {
                return WriteReason(reason);
            }
            catch (Refusal)
            {
                log($"Seta refuses a request: {reason}");
                return WriteReason("the reason does not fit this reply; it is in the game's log");
            }
        }

        int WriteReason(string reason) =>
            Records.Write(ref reply, "error", new[] { new ViewState { Text = reason } });

        void Disconnect()
        {
            tester?.Dispose();
            tester = null;
            owesReply = false;
        }
    }
}
#endif
