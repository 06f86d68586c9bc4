#if UNITY_EDITOR || DEVELOPMENT_BUILD || SETA_BRIDGE
using System;
using System.Collections.Generic;
using System.Text;

namespace Seta
{
    /// <summary>A tester's frames: a command and records, all of NUL-padded UTF-8.</summary>
    static class Records
    {
        // Sizes in bytes, with at least one NUL each.
        const int Command = 48, Id = 24, Flags = 24, Text = 512, Position = 12;
        const int Record = Id + Flags + Text + Position;

        // It throws where the usual encoding would put a question mark.
        static readonly Encoding Utf8 = new UTF8Encoding(false, true);

        public static bool IsLength(int length) => length % Record == Command;

        public static Request Read(byte[] frame)
        {
            if (frame.Length != Command + Record)
                throw new Refusal($"a request has one record, not {frame.Length / Record}");
            var at = 0;
            var command = Take(frame, ref at, Command, "command");
            var id = Take(frame, ref at, Id, "id");
            Take(frame, ref at, Flags, "list of flags");
            var text = Take(frame, ref at, Text, "text");
            Take(frame, ref at, Position, "position");
            return new Request(command, id, text);
        }

        /// <summary>Fills a buffer for <see cref="Link.Send"/>, and returns the size.</summary>
        public static int Write(ref byte[] buffer, string command, IReadOnlyList<ViewState> states)
        {
            if (states.Count > (Link.LargestFrame - Command) / Record)
                throw new Refusal($"{states.Count} test objects are too many for one frame");
            var size = Link.Header + Command + Record * states.Count;
            if (buffer.Length < size)
                buffer = new byte[size];
            Array.Clear(buffer, 0, size);
            var at = Link.Header;
            Put(buffer, ref at, Command, command, "command", command);
            for (var i = 0; i < states.Count; i++)
            {
                var state = states[i];
                Put(buffer, ref at, Id, state.Id, "id", state.Id);
                Put(buffer, ref at, Flags, FlagsOf(state), "list of flags", state.Id);
                Put(buffer, ref at, Text, state.Text, "text", state.Id);
                Put(buffer, ref at, Position, state.Position, "position", state.Id);
            }
            return size;
        }

        static string FlagsOf(ViewState state)
        {
            var first = state.Visible ? "visible" : "hidden";
            return string.IsNullOrEmpty(state.Flags) ? first : first + "," + state.Flags;
        }

        static string Take(byte[] frame, ref int at, int size, string field)
        {
            var start = at;
            at += size;
            var end = Array.IndexOf(frame, (byte)0, start, size);
            if (end < 0)
                throw new Refusal($"the request's {field} is too long: {size - 1} bytes fit");
            try
            {
                return Utf8.GetString(frame, start, end - start);
            }
            catch (DecoderFallbackException)
            {
                throw new Refusal($"the request's {field} is not UTF-8");
            }
        }

        static void Put(byte[] buffer, ref int at, int size, string text, string field, string owner)
        {
            var start = at;
            at += size;
            if (string.IsNullOrEmpty(text))
                return;
            if (text.IndexOf('\0') >= 0)
                throw new Refusal($"the {field} of `{owner}` holds a NUL");
            try
            {
                var length = Utf8.GetByteCount(text);
                if (length >= size)
                    throw new Refusal(
                        $"the {field} of `{owner}` is too long: {length} bytes, and {size - 1} fit");
            }
            catch (EncoderFallbackException)
            {
                throw new Refusal($"the {field} of `{owner}` holds half a character");
            }
            Utf8.GetBytes(text, 0, text.Length, buffer, start);
        }
    }
}
#endif
