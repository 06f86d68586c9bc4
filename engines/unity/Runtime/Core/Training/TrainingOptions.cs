using System;
using System.Collections.Generic;
using System.Globalization;

namespace Seta
{
    /// <summary>What a trainer passes to the game that it launches, as <c>--name=value</c>.</summary>
    public sealed class TrainingOptions
    {
        public int Port { get; set; } = 11008;
        public int Seed { get; set; } = 1;

        /// <summary>The ticks for which an action holds.</summary>
        public int ActionRepeat { get; set; } = 1;

        public double Speedup { get; set; } = 1;

        /// <summary>Takes the arguments that it knows, and leaves the others to the game.</summary>
        public TrainingOptions Read(IEnumerable<string> arguments)
        {
            foreach (var argument in arguments)
            {
                if (argument.StartsWith("--port=", StringComparison.Ordinal))
                    Port = (int)Number(argument, 1, ushort.MaxValue);
                // A trainer's seed may be wider than that of any generator in C#.
                if (argument.StartsWith("--env_seed=", StringComparison.Ordinal))
                    Seed = (int)(Number(argument, long.MinValue, ulong.MaxValue) % int.MaxValue);
                if (argument.StartsWith("--action_repeat=", StringComparison.Ordinal))
                    ActionRepeat = (int)Number(argument, 1, int.MaxValue);
                if (argument.StartsWith("--speedup=", StringComparison.Ordinal))
                    Speedup = (double)Number(argument, 0.01m, 10000);
            }
            return this;
        }

        static decimal Number(string argument, decimal least, decimal most)
        {
            var text = argument.Substring(argument.IndexOf('=') + 1);
            var culture = CultureInfo.InvariantCulture;
            if (decimal.TryParse(text, NumberStyles.Float, culture, out var number)
                && number >= least && number <= most)
                return number;
            throw new ArgumentException($"`{argument}` needs a number from {least} to {most}");
        }
    }
}
