using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Seta
{
    /// <summary>Offers a scene's test objects to the tester. Each scene needs one.</summary>
    public sealed class TestObjManager : MonoBehaviour
    {
        [Tooltip("If it is empty, all that the scene has at the first request, active or not")]
        public TestObject[] objects = new TestObject[0];

        void OnEnable() => SetaGame.Manager.Objects.AddSource(Alive);

        void OnDisable() => SetaGame.Manager.Objects.RemoveSource(Alive);

        IEnumerable<ITestObject> Alive()
        {
            if (objects.Length == 0 && gameObject.scene.isLoaded)
            {
                objects = gameObject.scene.GetRootGameObjects()
                    .SelectMany(root => root.GetComponentsInChildren<TestObject>(true))
                    .ToArray();
            }
            // A component that has been destroyed counts as false.
            return objects.Where(each => each);
        }
    }
}
