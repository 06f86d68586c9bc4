// A scene with every kind of test object, and commands that make a game go wrong.
using System;
using Seta;
using TMPro;
using UnityEngine;
using UnityEngine.UI;

/// <summary>A game's own test object. It opens a frame after it is triggered.</summary>
class Door : TestObject
{
    bool isPushed, isOpen, isFaced;

    public override void PreGetViewState() => isFaced = true;
    public override bool IsVisible => isFaced;
    public override string GetParameter() => isOpen ? "open" : "shut";
    public override void Trigger() => isPushed = true;

    void Update()
    {
        if (isPushed && !isOpen)
            SetaGame.Trace.Event("door \"opens\"");
        isOpen = isPushed;
    }
}

static class Lobby
{
    static void Main() => Engine.Run(Scene);

    static void Scene()
    {
        new GameObject("Seta").AddComponent<SetaBridge>();
        new GameObject("Objects").AddComponent<TestObjManager>();
        var title = Make<TestLabel, TMP_Text>("title");
        title.text = "Lobby";
        var name = Make<TestLabel, TMP_InputField>("name");
        name.onEndEdit = text => title.text = text;
        Make<TestLabel, InputField>("pin").characterLimit = 4;
        Make<TestButton, Button>("locked").interactable = false;
        Make<TestButton, Button>("secret").gameObject.SetActive(false);
        Make<TestButton, Button>("broken").onClick = () => { throw new InvalidOperationException(name.text); };
        var sound = Make<TestButton, Toggle>("sound");
        sound.gameObject.AddComponent<TestIndicator>().id = "sound_on";
        new GameObject("caption", sound.gameObject).AddComponent<Text>().text = "Sound";
        var door = new GameObject("door").AddComponent<Door>();
        door.hasPosition = true;
        door.transform.position = new Vector3 { x = 1.2f, y = -3.7f, z = 20 };

        var list = new GameObject("List").AddComponent<TestSubManager>().gameObject;
        var manager = SetaGame.Manager;
        manager.Reset = () => Engine.Load(Scene);
        manager.Commands["spawn"] = request =>
        {
            var row = Make<TestButton, Button>(request.Id + request.Text, list);
            row.onClick = () => UnityEngine.Object.Destroy(row.gameObject);
        };
        manager.Commands["double the title"] = request => title.text += title.text;
        manager.Commands["remove the door"] = request => UnityEngine.Object.Destroy(door.gameObject);
        manager.Commands["record"] = request => Record(SetaGame.Trace);
    }

    static T Make<TTest, T>(string name, GameObject parent = null)
        where TTest : TestObject, new()
        where T : Component, new()
    {
        var made = new GameObject(name, parent);
        made.AddComponent<TTest>();
        return made.AddComponent<T>();
    }

    // Ten seconds, three of them attentive, on a machine whose numbers have decimal commas.
    static void Record(Trace trace)
    {
        var commas = (System.Globalization.CultureInfo)System.Globalization.CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        System.Threading.Thread.CurrentThread.CurrentCulture = commas;
        var start = Time.unscaledTimeAsDouble;
        for (var tick = 0; tick <= 20; tick++)
        {
            Time.unscaledTimeAsDouble = start + 0.5 * tick;
            trace.Position(0.5 * tick, 1);
            trace.Signal("fear", tick == 8 ? 0.75 : 0.25);
            trace.Signal("unknown", double.NaN);
            if (tick == 2 || tick == 10)
                trace.Attention("dodging", 1.5);
            if (tick == 4 || tick == 12)
                trace.Probe();
            if (tick == 5)
                trace.Response();
        }
    }
}
