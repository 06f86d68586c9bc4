using System.Globalization;
using System.Linq;

namespace Seta
{
    /// <summary>What a tester sees of one object. Sizes count bytes of UTF-8.</summary>
    public struct ViewState
    {
        /// <summary>Up to 23 bytes.</summary>
        public string Id;

        public bool Visible;

        /// <summary>Further words, between commas: up to 15 bytes.</summary>
        public string Flags;

        /// <summary>Up to 511 bytes.</summary>
        public string Text;

        /// <summary><c>x,y</c> or <c>x,y,z</c> in up to 11 bytes, or nothing.</summary>
        public string Position;

        /// <summary>The same at a position, in whole numbers since the field is short.</summary>
        public ViewState At(params int[] coordinates)
        {
            var placed = this;
            var words = coordinates.Select(each => each.ToString(CultureInfo.InvariantCulture));
            placed.Position = string.Join(",", words);
            return placed;
        }
    }
}
