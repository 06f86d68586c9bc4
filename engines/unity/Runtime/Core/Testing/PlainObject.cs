using System;

namespace Seta
{
    /// <summary>A test object for what is not a Unity component, made of a few closures.</summary>
    public class PlainObject : ITestObject
    {
        readonly Func<bool> isVisible;
        Func<string> getText;
        Action<string> setText;
        Action trigger;

        public PlainObject(string id, Func<bool> isVisible)
        {
            Id = id;
            this.isVisible = isVisible;
        }

        /// <summary>A text, which a tester can type into if it has a setter.</summary>
        public static PlainObject Label(
            string id, Func<bool> isVisible, Func<string> get, Action<string> set = null) =>
            new PlainObject(id, isVisible) { getText = get, setText = set };

        public static PlainObject Button(
            string id, Func<bool> isVisible, Action press, Func<string> caption = null) =>
            new PlainObject(id, isVisible) { trigger = press, getText = caption };

        /// <summary>Its text is <c>on</c> or <c>off</c>.</summary>
        public static PlainObject Indicator(string id, Func<bool> isVisible, Func<bool> isOn) =>
            Label(id, isVisible, () => isOn() ? "on" : "off");

        public string Id { get; }

        public virtual bool IsVisible => isVisible();

        /// <summary>The text of its view state.</summary>
        public virtual string GetParameter() => getText?.Invoke() ?? "";

        public virtual void PreGetViewState() { }

        public virtual ViewState GetViewState() =>
            new ViewState { Id = Id, Visible = IsVisible, Text = GetParameter() };

        public virtual void Trigger()
        {
            if (trigger == null)
                throw new Refusal($"`{Id}` is nothing to trigger");
            trigger();
        }

        public virtual void SetText(string text)
        {
            if (setText == null)
                throw new Refusal($"`{Id}` takes no text");
            setText(text);
        }
    }
}
