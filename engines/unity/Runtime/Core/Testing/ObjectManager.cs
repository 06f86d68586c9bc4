using System;
using System.Collections.Generic;

namespace Seta
{
    /// <summary>Knows which test objects there are now.</summary>
    public sealed class ObjectManager
    {
        readonly List<Func<IEnumerable<ITestObject>>> sources = new List<Func<IEnumerable<ITestObject>>>();
        readonly Dictionary<string, ITestObject> byId = new Dictionary<string, ITestObject>();
        readonly List<ITestObject> all = new List<ITestObject>();

        /// <summary>Objects that last as long as the game.</summary>
        public void Add(params ITestObject[] objects) => AddSource(() => objects);

        /// <summary>Objects that come and go: the source is asked at every request.</summary>
        public void AddSource(Func<IEnumerable<ITestObject>> source) => sources.Add(source);

        public void RemoveSource(Func<IEnumerable<ITestObject>> source) => sources.Remove(source);

        public ITestObject Find(string id)
        {
            Gather();
            if (!byId.TryGetValue(id, out var found))
                throw new Refusal($"no test object has the id `{id}`");
            return found;
        }

        /// <summary>The list is good until the next call.</summary>
        internal List<ITestObject> Gather()
        {
            byId.Clear();
            all.Clear();
            foreach (var source in sources)
            {
                foreach (var each in source())
                    Note(each);
            }
            return all;
        }

        void Note(ITestObject found)
        {
            var id = found.Id;
            if (string.IsNullOrEmpty(id))
                throw new Refusal($"a {found.GetType().Name} has no id");
            if (!byId.TryGetValue(id, out var other))
            {
                byId.Add(id, found);
                all.Add(found);
            }
            // Two sources may well find one object, as when one is inside the other.
            else if (!ReferenceEquals(other, found))
            {
                throw new Refusal($"two test objects have the id `{id}`");
            }
        }
    }
}
