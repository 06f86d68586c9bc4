namespace Seta
{
    /// <summary>Something in a game that a tester can see, and perhaps use.</summary>
    public interface ITestObject
    {
        /// <summary>No two objects have the same at one time.</summary>
        string Id { get; }

        bool IsVisible { get; }

        /// <summary>Runs before the object is looked at, for example to turn a camera to it.</summary>
        void PreGetViewState();

        ViewState GetViewState();

        void Trigger();

        void SetText(string text);
    }
}
