// Stand-ins for what the recorder needs of Unity, and a player on a floor that runs in Unity's order:
// the recorder, the controller, and then the physics.
using System;
using System.Reflection;
using UnityEngine;

namespace UnityEngine
{
    public class DefaultExecutionOrder : Attribute { public DefaultExecutionOrder(int order) { } }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public class HideInInspector : Attribute { }
    public struct Vector2 { public float x, y; public static Vector2 zero; }
    public struct Bounds { public Vector2 size; }
    public class Component { public static implicit operator bool(Component it) { return it != null; } }
    public class Transform : Component { public Vector2 position; }
    public class Rigidbody2D : Transform { }
    public class Collider2D : Component { public Bounds bounds; }
    public static class Application { public static string persistentDataPath = "."; }
    public static class Time { public static float fixedDeltaTime = 0.02f; }
    public static class Debug { public static void Log(string text) { } }

    public class MonoBehaviour
    {
        public Transform transform;
        public Component[] components;
        public T GetComponent<T>() where T : Component { return (T)Array.Find(components, it => it is T); }
    }
}

static class Game
{
    static void Main()
    {
        var commas = (System.Globalization.CultureInfo)System.Globalization.CultureInfo.InvariantCulture.Clone();
        commas.NumberFormat.NumberDecimalSeparator = ",";
        System.Threading.Thread.CurrentThread.CurrentCulture = commas;
        var body = new Rigidbody2D();
        var shape = new Collider2D { bounds = { size = { x = 0.8f, y = 1.5f } } };
        var recorder = new SetaRecorder { components = new Component[] { body, shape } };
        Action<string> send = name =>
            typeof(SetaRecorder).GetMethod(name, BindingFlags.NonPublic | BindingFlags.Instance).Invoke(recorder, null);

        send("OnEnable");
        float vx = 0, vy = 0, dt = Time.fixedDeltaTime;
        for (var frame = 0; frame < 1200; frame++)
        {
            send("FixedUpdate");
            recorder.right = frame % 200 < 70;
            recorder.left = frame % 200 > 100 && frame % 200 < 170;
            recorder.jump = frame > 400 && frame % 90 < 40;
            var wanted = (recorder.right ? 8 : 0) - (recorder.left ? 8 : 0);
            vx += Math.Max(-40 * dt, Math.Min(40 * dt, wanted - vx));
            vy = (frame > 400 && frame % 90 == 0 ? 14 : vy) - 30 * dt;
            body.position.x += vx * dt;
            body.position.y = Math.Max(0, body.position.y + vy * dt);
            if (body.position.y == 0) vy = 0;
        }
        send("OnDisable");
    }
}
