using TMPro;
using UnityEngine.UI;

namespace Seta
{
    /// <summary>A text or an input field on the same game object, of TextMeshPro or uGUI.</summary>
    public class TestLabel : TestObject
    {
        public override string GetParameter()
        {
            if (TryGetComponent(out TMP_InputField field))
                return field.text;
            if (TryGetComponent(out InputField legacyField))
                return legacyField.text;
            if (TryGetComponent(out TMP_Text label))
                return label.text;
            if (TryGetComponent(out Text legacyLabel))
                return legacyLabel.text;
            throw new Refusal($"`{Id}` has neither a text nor an input field");
        }

        /// <summary>As a player who types it and then leaves the field.</summary>
        public override void SetText(string text)
        {
            if (TryGetComponent(out TMP_InputField field) && field.IsInteractable() && !field.readOnly)
            {
                field.text = Typed(text, field.characterLimit);
                field.onEndEdit.Invoke(field.text);
            }
            else if (TryGetComponent(out InputField legacy) && legacy.IsInteractable() && !legacy.readOnly)
            {
                legacy.text = Typed(text, legacy.characterLimit);
                legacy.onEndEdit.Invoke(legacy.text);
            }
            else
            {
                base.SetText(text);
            }
        }

        // The field's limit is the game's own behaviour, which the tester should meet.
        static string Typed(string text, int limit) =>
            limit > 0 && text.Length > limit ? text.Substring(0, limit) : text;
    }
}
