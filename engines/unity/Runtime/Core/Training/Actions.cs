using System;
using System.Collections.Generic;

namespace Seta
{
    /// <summary>What the trainer has chosen for each of an agent's controls.</summary>
    public sealed class Actions
    {
        readonly Dictionary<string, double[]> values = new Dictionary<string, double[]>();

        /// <exception cref="FormatException">The JSON does not fit the controls.</exception>
        internal Actions(object json, IReadOnlyList<Control> controls)
        {
            var given = json as Dictionary<string, object>;
            foreach (var control in controls)
            {
                if (given == null || !given.TryGetValue(control.Name, out var value))
                    throw new FormatException($"an action lacks `{control.Name}`");
                var items = value as List<object> ?? new List<object> { value };
                var numbers = items.ConvertAll(item => item as double? ?? double.NaN).ToArray();
                if (!Fits(numbers, control))
                    throw new FormatException($"an action's `{control.Name}` is outside its space");
                values[control.Name] = numbers;
            }
        }

        public int Choice(string control) => (int)values[control][0];

        /// <summary>Between -1 and 1, even if the trainer's policy goes beyond.</summary>
        public float Axis(string control, int axis = 0) =>
            (float)Math.Max(-1, Math.Min(values[control][axis], 1));

        static bool Fits(double[] numbers, Control control)
        {
            if (!control.IsDiscrete)
                return numbers.Length == control.Size && !Array.Exists(numbers, double.IsNaN);
            var choice = numbers.Length == 1 ? numbers[0] : -1;
            return choice >= 0 && choice < control.Size && choice == Math.Floor(choice);
        }
    }
}
