using System.Collections.Generic;
using UnityEngine;

namespace Seta
{
    /// <summary>For objects made at run time: it looks through its children at every request.</summary>
    public sealed class TestSubManager : MonoBehaviour
    {
        void OnEnable() => SetaGame.Manager.Objects.AddSource(Children);

        void OnDisable() => SetaGame.Manager.Objects.RemoveSource(Children);

        IEnumerable<ITestObject> Children() => GetComponentsInChildren<TestObject>(true);
    }
}
