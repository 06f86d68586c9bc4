using System;
using System.Collections.Generic;
using Seta;
using static Seta.PlainObject;

/// <summary>What a tester sees of the quiz. In Unity, these would be components in the scene.</summary>
static class TestObjects
{
    public static ITestObject[] Of(Menu menu)
    {
        var editor = menu.Editor;
        Func<bool> always = () => true;
        Func<bool> main = () => menu.Screen == Screen.Main;
        Func<bool> online = () => main() && menu.Controller.IsConnected;
        Func<bool> editing = () => menu.Screen == Screen.Editor;
        Func<bool> chosen = () => editor.Chosen != null;
        Func<bool> playing = () => menu.Round != null;
        Func<bool> asking = () => playing() && !menu.Round.IsOver;
        Func<string, Func<bool>, Action, ITestObject> button =
            (id, isVisible, effect) => Button(id, isVisible, () => menu.Press(effect));
        return new[]
        {
            Indicator("online", always, () => menu.Controller.IsConnected),
            Label("notice", main, () => menu.Notice),
            button("connect", () => main() && !online(), menu.Connect),
            button("cancel", () => menu.Screen == Screen.Connecting, menu.Cancel),
            button("disconnect", online, menu.Disconnect),
            button("play", online, menu.Play),
            button("edit", main, menu.Edit),
            button("back", () => editing() || playing(), menu.Back),

            Label("new_name", editing, () => editor.NewName, editor.TypeNewName),
            button("create", editing, editor.Create),
            Label("name", chosen, () => editor.Name, editor.TypeName),
            Indicator("enabled", chosen, () => chosen() && editor.Chosen.IsEnabled),
            button("save", chosen, editor.Save),
            button("enable", chosen, editor.Enable),
            button("disable", chosen, editor.Disable),
            button("close", chosen, () => editor.Choose(null)),
            button("delete", () => chosen() && editor.Chosen != editor.Games[0], editor.Delete),

            Label("question", playing, () => menu.Round?.Text),
            Label("score", playing, () => menu.Round?.Score.ToString()),
            button("yes", asking, () => menu.Round.Answer(true)),
            button("no", asking, () => menu.Round.Answer(false)),
            button("lamp", () => playing() && menu.Round.IsLampLit, () => menu.Round.PutOutLamp()),
        };
    }

    /// <summary>A button for each game, which exists only while the list is shown.</summary>
    public static IEnumerable<ITestObject> Rows(Menu menu)
    {
        var games = menu.Editor.Games;
        for (var i = 0; menu.Screen == Screen.Editor && i < games.Count; i++)
        {
            var game = games[i];
            Action choose = () => menu.Press(() => menu.Editor.Choose(game));
            yield return Button($"game_{i + 1}", () => true, choose, () => game.Name);
        }
    }
}
