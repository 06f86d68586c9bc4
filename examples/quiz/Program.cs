using System;
using System.Collections.Generic;
using System.IO;
using Seta;

/// <summary>The faults that `--bug` switches on.</summary>
[Flags]
enum Bugs
{
    None = 0,
    Freeze = 1,
    NameKept = 2,
    NewGameReset = 4,
    NameLimit = 8,
}

/// <summary>A quiz without a window, which only a tester can play. docs/unity.md builds it.</summary>
static class Program
{
    static readonly Dictionary<string, Bugs> Switches = new Dictionary<string, Bugs>
    {
        ["freeze"] = Bugs.Freeze,
        ["name-kept"] = Bugs.NameKept,
        ["new-game-reset"] = Bugs.NewGameReset,
        ["name-limit"] = Bugs.NameLimit,
    };

    static int Main(string[] arguments)
    {
        var bugs = Bugs.None;
        for (var i = 0; i < arguments.Length; i += 2)
        {
            var name = arguments[i] == "--bug" && i + 1 < arguments.Length ? arguments[i + 1] : "";
            if (!Switches.ContainsKey(name))
                return Fail($"Usage: quiz [--bug {string.Join("|", Switches.Keys)}]...");
            bugs |= Switches[name];
        }
        try
        {
            Serve(bugs);
            return 0;
        }
        catch (IOException error)
        {
            return Fail(error.Message);
        }
    }

    static void Serve(Bugs bugs)
    {
        Menu menu = null;
        var trace = new Trace(() => menu.Seconds);
        var manager = new TestingManager(trace);
        ITestObject[] objects = null;
        manager.Reset = () =>
        {
            menu?.Controller.Close();
            menu = new Menu(bugs, trace);
            objects = TestObjects.Of(menu);
        };
        manager.Reset();
        manager.Objects.AddSource(() => objects);
        manager.Objects.AddSource(() => TestObjects.Rows(menu));
        // The tester stands in for the machine that the menu connects to.
        manager.Commands["controller answers"] = request => menu.Controller.Answer();

        using (var handler = new ConnectionHandler(manager, Console.Error.WriteLine))
        {
            while (true)
            {
                menu.Update();
                handler.Poll(wait: 0.02);
            }
        }
    }

    static int Fail(string message)
    {
        Console.Error.WriteLine(message);
        return 2;
    }
}
