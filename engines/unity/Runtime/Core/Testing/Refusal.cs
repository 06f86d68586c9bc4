using System;

namespace Seta
{
    /// <summary>Throw this to answer a request with an error. The game goes on.</summary>
    public sealed class Refusal : Exception
    {
        public Refusal(string reason) : base(reason) { }
    }
}
