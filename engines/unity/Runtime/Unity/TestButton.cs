using TMPro;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace Seta
{
    /// <summary>A button or a toggle on the same game object. Its text is its caption.</summary>
    public class TestButton : TestObject
    {
        bool IsUsable => TryGetComponent(out Selectable control) && control.IsInteractable();

        public override string GetParameter()
        {
            var caption = GetComponentInChildren<TMP_Text>(true);
            if (caption)
                return caption.text;
            var legacy = GetComponentInChildren<Text>(true);
            return legacy ? legacy.text : "";
        }

        public override ViewState GetViewState()
        {
            var state = base.GetViewState();
            state.Flags = IsUsable ? "" : "disabled";
            return state;
        }

        public override void Trigger()
        {
            if (!IsUsable || !TryGetComponent(out ISubmitHandler control))
                throw new Refusal($"`{Id}` cannot be pressed");
            // Not through ExecuteEvents, which would keep the game's exceptions from the tester.
            control.OnSubmit(new BaseEventData(EventSystem.current));
        }
    }
}
