using System;
using System.Collections.Generic;
using System.IO;

namespace Seta
{
    /// <summary>
    /// Records play as JSON Lines for <c>seta analyse</c>. Without a file it does nothing, so
    /// the calls can stay in a game. Call it from one thread.
    /// </summary>
    public sealed class Trace : IDisposable
    {
        static readonly string[] Reserved = { "time", "play", "player", "event", "attention" };

        readonly Func<double> clock;
        // What happens at one time shares a row, up to an event.
        readonly Dictionary<string, object> row = new Dictionary<string, object>();
        string path;
        StreamWriter file;
        bool isFlushed = true;
        int play = 1;
        // The clock at the play's first row, and the time since then of its last.
        double? start;
        double time;

        /// <summary>Records into the file that SETA_TRACE names, if it names one.</summary>
        /// <param name="clock">The game's time in seconds.</param>
        public Trace(Func<double> clock)
        {
            this.clock = clock;
            path = Environment.GetEnvironmentVariable("SETA_TRACE");
        }

        public bool IsRecording => !string.IsNullOrEmpty(path);

        /// <summary>Records into this file from now on. The first row makes or replaces it.</summary>
        public void RecordTo(string path)
        {
            Dispose();
            this.path = path;
            play = 1;
            start = null;
        }

        /// <summary>A value that lasts until the next, such as health. It must be finite to count.</summary>
        public void Signal(string name, double value)
        {
            if (Array.IndexOf(Reserved, name) >= 0)
                throw new ArgumentException($"`{name}` is a column of every trace, not a signal");
            if (IsRecording && !double.IsNaN(value) && !double.IsInfinity(value))
                Put(name, value);
        }

        public void Position(double x, double y, double z = double.NaN)
        {
            Signal("x", x);
            Signal("y", y);
            Signal("z", z);
        }

        public void Event(string name) => Attention(name, 0);

        /// <summary>An event that holds the player's attention for so many seconds.</summary>
        public void Attention(string name, double seconds)
        {
            if (!(seconds >= 0) || double.IsInfinity(seconds))
                throw new ArgumentException($"`{name}` cannot hold attention for {seconds} seconds");
            if (!IsRecording)
                return;
            Put("event", name);
            if (seconds > 0)
                row["attention"] = seconds;
            EndRow();
        }

        /// <summary>The secondary task has shown its stimulus.</summary>
        public void Probe() => Event("probe");

        /// <summary>The player has answered the secondary task.</summary>
        public void Response() => Event("response");

        /// <summary>What follows is another play, whose time starts at 0.</summary>
        public void NewPlay()
        {
            EndRow();
            if (start != null)
                play++;
            start = null;
        }

        public void Flush()
        {
            EndRow();
            if (!isFlushed)
                file.Flush();
            isFlushed = true;
        }

        /// <summary>Closes the file. Later calls record nothing.</summary>
        public void Dispose()
        {
            Flush();
            file?.Dispose();
            file = null;
            path = null;
        }

        void Put(string key, object value)
        {
            var reading = clock();
            if (start == null)
            {
                start = reading;
                time = 0;
            }
            // A trace's time must not run backwards, whatever the game's clock does.
            var now = Math.Max(time, Math.Round(reading - start.Value, 6));
            if (now > time || row.ContainsKey(key))
                EndRow();
            time = now;
            row["play"] = play;
            row["time"] = time;
            row[key] = value;
        }

        void EndRow()
        {
            if (row.Count == 0)
                return;
            var line = JsonWriter.Write(row);
            row.Clear();
            if (file == null)
            {
                Directory.CreateDirectory(Path.GetDirectoryName(Path.GetFullPath(path)));
                file = new StreamWriter(path);
            }
            file.WriteLine(line);
            isFlushed = false;
        }
    }
}
