using UnityEngine;

namespace Seta
{
    /// <summary>Shows a game object to a tester. Override what is different for yours.</summary>
    public class TestObject : MonoBehaviour, ITestObject
    {
        [Tooltip("Up to 23 bytes. If it is empty, the game object's name.")]
        public string id = "";

        [Tooltip("Whether to report the position, in whole units")]
        public bool hasPosition;

        public virtual string Id => string.IsNullOrEmpty(id) ? name : id;

        public virtual bool IsVisible => gameObject.activeInHierarchy;

        /// <summary>The text of its view state.</summary>
        public virtual string GetParameter() => "";

        /// <summary>Runs before the object is looked at, for example to turn a camera to it.</summary>
        public virtual void PreGetViewState() { }

        public virtual ViewState GetViewState()
        {
            var state = new ViewState { Id = Id, Visible = IsVisible, Text = GetParameter() };
            if (!hasPosition)
                return state;
            var at = transform.position;
            return state.At(Mathf.RoundToInt(at.x), Mathf.RoundToInt(at.y), Mathf.RoundToInt(at.z));
        }

        public virtual void Trigger()
        {
            throw new Refusal($"`{Id}` is nothing to trigger");
        }

        public virtual void SetText(string text)
        {
            throw new Refusal($"`{Id}` takes no text");
        }
    }
}
