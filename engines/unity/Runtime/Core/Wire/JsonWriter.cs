using System;
using System.Collections;
using System.Globalization;
using System.Text;

namespace Seta
{
    /// <summary>Unity's own JSON has no dictionaries, and the package needs no other.</summary>
    static class JsonWriter
    {
        /// <summary>Takes null, truths, numbers, strings, dictionaries and sequences.</summary>
        public static string Write(object value)
        {
            var json = new StringBuilder();
            Append(json, value);
            return json.ToString();
        }

        static void Append(StringBuilder json, object value)
        {
            if (value == null)
                json.Append("null");
            else if (value is bool)
                json.Append((bool)value ? "true" : "false");
            else if (value is string || value is char || value is Enum)
                AppendText(json, value.ToString());
            else if (value is IDictionary)
                AppendDictionary(json, (IDictionary)value);
            else if (value is IEnumerable)
                AppendSequence(json, (IEnumerable)value);
            else
                json.Append(Number(value));
        }

        static string Number(object value)
        {
            var number = Convert.ToDouble(value, CultureInfo.InvariantCulture);
            if (double.IsNaN(number) || double.IsInfinity(number))
                throw new ArgumentException($"JSON has no number {number}");
            // These are the digits that bring a number back as it was.
            var format = value is float ? "G9" : value is double ? "R" : null;
            return ((IFormattable)value).ToString(format, CultureInfo.InvariantCulture);
        }

        static void AppendText(StringBuilder json, string text)
        {
            json.Append('"');
            foreach (var letter in text)
            {
                if (letter < ' ' || letter == '"' || letter == '\\')
                    json.Append("\\u").Append(((int)letter).ToString("x4"));
                else
                    json.Append(letter);
            }
            json.Append('"');
        }

        static void AppendDictionary(StringBuilder json, IDictionary entries)
        {
            var separator = "";
            json.Append('{');
            foreach (DictionaryEntry entry in entries)
            {
                AppendText(json.Append(separator), entry.Key.ToString());
                Append(json.Append(':'), entry.Value);
                separator = ",";
            }
            json.Append('}');
        }

        static void AppendSequence(StringBuilder json, IEnumerable items)
        {
            var separator = "";
            json.Append('[');
            foreach (var item in items)
            {
                Append(json.Append(separator), item);
                separator = ",";
            }
            json.Append(']');
        }
    }
}
