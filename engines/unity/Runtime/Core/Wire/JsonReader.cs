using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Seta
{
    /// <summary>Gives dictionaries, lists, strings, doubles, truths and null.</summary>
    sealed class JsonReader
    {
        // A stack that overflows ends the game, and cannot be caught.
        const int Deepest = 64;

        readonly string json;
        int at;

        JsonReader(string json) => this.json = json;

        /// <exception cref="FormatException">It is not JSON.</exception>
        public static object Read(string json)
        {
            var reader = new JsonReader(json);
            var value = reader.Value(0);
            reader.SkipSpace();
            if (reader.at < json.Length)
                throw reader.Fault();
            return value;
        }

        object Value(int depth)
        {
            if (depth > Deepest)
                throw new FormatException($"the JSON is nested more than {Deepest} deep");
            if (Takes("{"))
                return Entries(depth);
            if (Takes("["))
                return Items(depth);
            if (Takes("\""))
                return Text();
            if (Takes("true"))
                return true;
            if (Takes("false"))
                return false;
            if (Takes("null"))
                return null;
            return Number();
        }

        Dictionary<string, object> Entries(int depth)
        {
            var entries = new Dictionary<string, object>();
            while (!Takes("}"))
            {
                if (entries.Count > 0)
                    Expect(",");
                Expect("\"");
                var key = Text();
                Expect(":");
                entries[key] = Value(depth + 1);
            }
            return entries;
        }

        List<object> Items(int depth)
        {
            var items = new List<object>();
            while (!Takes("]"))
            {
                if (items.Count > 0)
                    Expect(",");
                items.Add(Value(depth + 1));
            }
            return items;
        }

        string Text()
        {
            var text = new StringBuilder();
            for (var letter = Next(); letter != '"'; letter = Next())
                text.Append(letter == '\\' ? Escaped() : letter);
            return text.ToString();
        }

        char Escaped()
        {
            var letter = Next();
            if (letter == 'u')
            {
                var digits = new string(new[] { Next(), Next(), Next(), Next() });
                return (char)int.Parse(digits, NumberStyles.AllowHexSpecifier);
            }
            var place = "\"\\/bfnrt".IndexOf(letter);
            if (place < 0)
                throw Fault();
            return "\"\\/\b\f\n\r\t"[place];
        }

        double Number()
        {
            var start = at;
            while (at < json.Length && "+-.0123456789eE".IndexOf(json[at]) >= 0)
                at++;
            var digits = json.Substring(start, at - start);
            if (!double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out var number))
                throw Fault();
            return number;
        }

        char Next()
        {
            if (at == json.Length)
                throw Fault();
            return json[at++];
        }

        bool Takes(string word)
        {
            SkipSpace();
            var found = string.CompareOrdinal(json, at, word, 0, word.Length) == 0;
            if (found)
                at += word.Length;
            return found;
        }

        void Expect(string word)
        {
            if (!Takes(word))
                throw Fault();
        }

        void SkipSpace()
        {
            while (at < json.Length && char.IsWhiteSpace(json[at]))
                at++;
        }

        FormatException Fault() => new FormatException($"it is not JSON at character {at + 1}");
    }
}
