using UnityEngine;
using UnityEngine.UI;

namespace Seta
{
    /// <summary>Something whose text is <c>on</c> or <c>off</c>.</summary>
    public class TestIndicator : TestObject
    {
        [Tooltip("What is active while it is on. Without one, a toggle on this game object tells.")]
        public GameObject lamp;

        public virtual bool IsOn
        {
            get
            {
                if (lamp)
                    return lamp.activeSelf;
                if (TryGetComponent(out Toggle toggle))
                    return toggle.isOn;
                throw new Refusal($"`{Id}` has neither a lamp nor a toggle");
            }
        }

        public override string GetParameter() => IsOn ? "on" : "off";
    }
}
