#if UNITY_EDITOR || DEVELOPMENT_BUILD || SETA_BRIDGE
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Sockets;
using System.Text;
using Json = System.Collections.Generic.Dictionary<string, object>;

namespace Seta
{
    /// <summary>The game's side of the Godot RL Agents protocol.</summary>
    public sealed class TrainerConnection : IDisposable
    {
        readonly Link link;
        readonly List<Seat> seats;
        readonly int actionRepeat;
        readonly Action<string> log;
        // Until the present action has been held long enough; 0 while there is none.
        int ticksLeft;
        bool isClosed;

        TrainerConnection(Link link, List<Seat> seats, int actionRepeat, Action<string> log)
        {
            this.link = link;
            this.seats = seats;
            this.actionRepeat = actionRepeat;
            this.log = log;
        }

        /// <summary>Told of a seed that comes with a reset, before the agents restart.</summary>
        public Action<int> Reseed { get; set; }

        /// <summary>Null if no trainer listens on loopback, so that a person can play.</summary>
        public static TrainerConnection Open(
            IEnumerable<IAgent> agents, TrainingOptions options, Action<string> log)
        {
            var seats = agents.Select(agent => new Seat(agent)).ToList();
            var socket = new Socket(AddressFamily.InterNetwork, SocketType.Stream, ProtocolType.Tcp);
            try
            {
                socket.Connect(IPAddress.Loopback, options.Port);
            }
            catch (SocketException error)
            {
                socket.Close();
                log($"Seta finds no trainer on port {options.Port}: {error.Message}");
                return null;
            }
            var link = new Link(socket, length => length > 0);
            return new TrainerConnection(link, seats, options.ActionRepeat, log);
        }

        /// <summary>
        /// Call this before each step of the game. When an action is due, it waits for the
        /// trainer. False once the trainer has gone, or an agent has thrown: then quit.
        /// </summary>
        public bool Tick()
        {
            try
            {
                if (!isClosed && ticksLeft > 0)
                    FinishTick();
                while (!isClosed && ticksLeft == 0)
                    Obey(Receive());
            }
            catch (Exception error)
            {
                // The protocol has no message for a fault, so the trainer can only be left.
                var isPlain = error is IOException || error is FormatException;
                log($"Seta has left its trainer: {(isPlain ? error.Message : error.ToString())}");
                Dispose();
            }
            return !isClosed;
        }

        public void Dispose()
        {
            isClosed = true;
            link.Dispose();
        }

        void FinishTick()
        {
            seats.ForEach(seat => seat.Tick());
            ticksLeft = seats.TrueForAll(seat => seat.IsDone) ? 0 : ticksLeft - 1;
            if (ticksLeft > 0)
                return;
            // Trainers expect the observation beside `done` to be the first of the next episode.
            foreach (var seat in seats.Where(seat => seat.IsDone))
                seat.Restart();
            Send(new Json
            {
                ["type"] = "step",
                ["obs"] = seats.Select(seat => seat.Observe()),
                ["reward"] = seats.Select(seat => seat.Reward),
                ["done"] = seats.Select(seat => seat.IsDone),
                ["info"] = seats.Select(seat => seat.Info),
            });
        }

        void Obey(Json message)
        {
            var type = Field<string>(message, "type");
            switch (type)
            {
                case "handshake":
                    break;
                case "env_info":
                    SendSpaces();
                    break;
                case "reset":
                    Reset(message);
                    break;
                case "action":
                    Act(Field<List<object>>(message, "action"));
                    break;
                case "call":
                    var method = Field<string>(message, "method");
                    Send(new Json { ["type"] = type, ["returns"] = seats.Select(seat => seat.Call(method)) });
                    break;
                case "close":
                    Dispose();
                    break;
                default:
                    throw new FormatException($"no message has the type `{type}`");
            }
        }

        void SendSpaces() =>
            Send(new Json
            {
                ["type"] = "env_info",
                ["n_agents"] = seats.Count,
                ["observation_space"] = seats.Select(seat => seat.ObservationSpace()),
                ["action_space"] = seats.Select(seat => seat.ActionSpace()),
            });

        void Reset(Json message)
        {
            if (message.TryGetValue("seed", out var seed) && seed is double)
                Reseed?.Invoke((int)((double)seed % int.MaxValue));
            seats.ForEach(seat => seat.Restart());
            Send(new Json
            {
                ["type"] = "reset",
                ["obs"] = seats.Select(seat => seat.Observe()),
                // A seat forgets its last ending before it acts, so the first step's `done` counts.
                ["done"] = seats.Select(seat => false),
            });
        }

        void Act(List<object> actions)
        {
            if (actions.Count != seats.Count)
                throw new FormatException($"{actions.Count} actions came for {seats.Count} agents");
            for (var i = 0; i < seats.Count; i++)
                seats[i].Act(actions[i]);
            ticksLeft = Math.Max(1, actionRepeat);
        }

        static T Field<T>(Json message, string key) where T : class
        {
            if (message == null || !message.TryGetValue(key, out var value) || !(value is T))
                throw new FormatException($"a message lacks its `{key}`");
            return (T)value;
        }

        // A trainer may think for as long as it likes.
        Json Receive()
        {
            byte[] frame = null;
            while (frame == null)
                frame = link.Receive(wait: 1);
            return JsonReader.Read(Encoding.UTF8.GetString(frame)) as Json;
        }

        void Send(Json message)
        {
            var json = JsonWriter.Write(message);
            var buffer = new byte[Link.Header + Encoding.UTF8.GetByteCount(json)];
            Encoding.UTF8.GetBytes(json, 0, json.Length, buffer, Link.Header);
            link.Send(buffer, buffer.Length);
        }
    }
}
#endif
