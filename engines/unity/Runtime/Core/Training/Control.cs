using System;

namespace Seta
{
    /// <summary>One part of an agent's action space.</summary>
    public sealed class Control
    {
        Control(string name, int size, bool isDiscrete)
        {
            if (size < 1)
                throw new ArgumentException($"the control `{name}` needs a size of 1 or more");
            Name = name;
            Size = size;
            IsDiscrete = isDiscrete;
        }

        /// <summary>One of so many choices, counted from 0.</summary>
        public static Control Discrete(string name, int choices) => new Control(name, choices, true);

        /// <summary>So many numbers between -1 and 1.</summary>
        public static Control Continuous(string name, int axes) => new Control(name, axes, false);

        public string Name { get; }
        public int Size { get; }
        public bool IsDiscrete { get; }
    }
}
