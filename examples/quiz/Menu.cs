using System;
using Seta;

enum Screen
{
    Main,
    Connecting,
    Editor,
    Round,
}

/// <summary>Which screen is shown, and the ways between screens.</summary>
class Menu
{
    const double SecondsPerPress = 2;

    readonly Trace trace;

    public Menu(Bugs bugs, Trace trace)
    {
        this.trace = trace;
        Controller = new Controller(bugs);
        Editor = new Editor(bugs);
    }

    public Screen Screen { get; private set; }
    public Controller Controller { get; }
    public Editor Editor { get; }
    public Round Round { get; private set; }
    public string Notice { get; private set; } = "";

    /// <summary>The clock counts presses, so that a trace does not depend on a tester's speed.</summary>
    public double Seconds { get; private set; }

    public void Update()
    {
        if (Screen == Screen.Connecting && Controller.IsConnected)
            Screen = Screen.Main;
    }

    public void Press(Action effect)
    {
        Seconds += SecondsPerPress;
        effect();
    }

    public void Connect()
    {
        Controller.Connect();
        Show(Screen.Connecting);
    }

    public void Cancel()
    {
        Controller.Cancel();
        Show(Screen.Main);
    }

    public void Disconnect()
    {
        Controller.Close();
        Show(Screen.Main);
    }

    public void Edit() => Show(Screen.Editor);

    public void Play()
    {
        if (!Editor.Games.Exists(game => game.IsEnabled))
        {
            Notice = "No game is enabled";
            return;
        }
        Round = new Round(trace);
        Show(Screen.Round);
    }

    public void Back()
    {
        Editor.Choose(null);
        Round = null;
        Show(Screen.Main);
    }

    void Show(Screen screen)
    {
        Screen = screen;
        Notice = "";
    }
}
