using System.Collections.Generic;

class Game
{
    public string Name;
    public bool IsEnabled;
}

/// <summary>The list of games, the form of the chosen one, and the form for a new one.</summary>
class Editor
{
    const int ShortName = 16;

    readonly Bugs bugs;

    public Editor(Bugs bugs) => this.bugs = bugs;

    public List<Game> Games { get; } = new List<Game> { new Game { Name = "Animals", IsEnabled = true } };

    public Game Chosen { get; private set; }

    /// <summary>The chosen game's name as typed, which may not be saved yet.</summary>
    public string Name { get; private set; } = "";

    public string NewName { get; private set; } = "";

    public void TypeName(string text) => Name = Accepted(text);

    public void TypeNewName(string text) => NewName = Accepted(text);

    /// <summary>Null closes the form.</summary>
    public void Choose(Game game)
    {
        Chosen = game;
        Name = game?.Name ?? "";
    }

    public void Save() => Chosen.Name = Name;

    public void Enable() => Chosen.IsEnabled = true;

    /// <summary>Takes the chosen game out of play, and drops what was typed for it.</summary>
    public void Disable()
    {
        Chosen.IsEnabled = false;
        // The bug: the form is not filled in again.
        if (!bugs.HasFlag(Bugs.NameKept))
            Name = Chosen.Name;
        // The bug: the other form is cleared too.
        if (bugs.HasFlag(Bugs.NewGameReset))
            NewName = "";
    }

    public void Create()
    {
        if (NewName != "")
            Games.Add(new Game { Name = NewName });
        NewName = "";
    }

    /// <summary>The first game comes with the quiz, and stays.</summary>
    public void Delete()
    {
        if (Chosen != Games[0])
            Games.Remove(Chosen);
        Choose(null);
    }

    string Accepted(string text)
    {
        // The bug: the fields have a limit that nobody asked for.
        var isCut = bugs.HasFlag(Bugs.NameLimit) && text.Length > ShortName;
        return isCut ? text.Substring(0, ShortName) : text;
    }
}
