// Stand-ins for what the package needs of Unity, with Unity's signatures and as little behaviour as
// its documentation promises: a tree of objects, their messages in order, and late destruction.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;

namespace UnityEngine
{
    public class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) { this.order = order; }
        public int order { get; }
    }
    public class TooltipAttribute : Attribute { public TooltipAttribute(string text) { } }
    public enum RuntimeInitializeLoadType { SubsystemRegistration }
    public class RuntimeInitializeOnLoadMethodAttribute : Attribute
    {
        public RuntimeInitializeOnLoadMethodAttribute(RuntimeInitializeLoadType when) { }
    }

    public struct Vector3 { public float x, y, z; }
    public class Transform { public Vector3 position; }
    public static class Mathf { public static int RoundToInt(float x) => (int)Math.Round(x); }
    public static class Debug { public static void Log(object text) => Console.Error.WriteLine(text); }
    public static class Time { public static double unscaledTimeAsDouble; public static float timeScale = 1; }

    public static class Random
    {
        static System.Random stream = new System.Random(0);
        public static void InitState(int seed) => stream = new System.Random(seed);
        public static float value => (float)stream.NextDouble();
    }

    public static class Application
    {
        public static bool runInBackground;
        public static event Action quitting;
        public static void Quit()
        {
            quitting?.Invoke();
            Environment.Exit(0);
        }
    }

    public class Object
    {
        internal bool isDoomed, isDestroyed;
        public static implicit operator bool(Object it) => it != null && !it.isDestroyed;
        public static void Destroy(Object it) => it.isDoomed = true;
        public static void DontDestroyOnLoad(Object it) => ((GameObject)it).isKept = true;
    }

    public class Scene
    {
        public bool isLoaded => true;
        public GameObject[] GetRootGameObjects() => Engine.objects.Where(it => it.parent == null).ToArray();
    }

    public class GameObject : Object
    {
        internal readonly List<Component> components = new List<Component>();
        internal readonly GameObject parent;
        internal bool isKept;
        public readonly Transform transform = new Transform();
        public readonly Scene scene = new Scene();
        public string name;

        public GameObject(string name, GameObject parent = null)
        {
            this.name = name;
            this.parent = parent;
            Engine.objects.Add(this);
        }

        public bool activeSelf { get; private set; } = true;
        public bool activeInHierarchy => activeSelf && (parent == null || parent.activeInHierarchy);
        public void SetActive(bool value) => activeSelf = value;

        public T AddComponent<T>() where T : Component, new()
        {
            var made = new T { gameObject = this };
            components.Add(made);
            Engine.Send(made, "Awake");
            Engine.Send(made, "OnEnable");
            return made;
        }

        public T[] GetComponentsInChildren<T>(bool includeInactive = false) =>
            Engine.objects
                .Where(it => it.IsUnder(this) && (includeInactive || it.activeInHierarchy))
                .SelectMany(it => it.components.OfType<T>())
                .ToArray();

        bool IsUnder(GameObject other) => this == other || (parent != null && parent.IsUnder(other));
    }

    public class Component : Object
    {
        internal bool hasStarted;
        public GameObject gameObject { get; internal set; }
        public Transform transform => gameObject.transform;
        public string name => gameObject.name;
        public T[] GetComponentsInChildren<T>(bool includeInactive = false) =>
            gameObject.GetComponentsInChildren<T>(includeInactive);
        public T GetComponentInChildren<T>(bool includeInactive) =>
            GetComponentsInChildren<T>(includeInactive).FirstOrDefault();
        public bool TryGetComponent<T>(out T found)
        {
            found = gameObject.components.OfType<T>().FirstOrDefault();
            return found != null;
        }
    }

    public class MonoBehaviour : Component { }

    /// <summary>Not Unity's: what its player loop does.</summary>
    public static class Engine
    {
        const BindingFlags Private = BindingFlags.NonPublic | BindingFlags.Public;
        internal static readonly List<GameObject> objects = new List<GameObject>();
        static Action nextScene;

        public static void Run(Action scene)
        {
            var methods = typeof(Seta.SetaGame).GetMethods(Private | BindingFlags.Static);
            foreach (var method in methods.Where(it => it.IsDefined(typeof(RuntimeInitializeOnLoadMethodAttribute))))
                method.Invoke(null, null);
            for (scene(); ; Time.unscaledTimeAsDouble += 0.02)
                Frame();
        }

        /// <summary>As SceneManager.LoadScene, it happens in the next frame.</summary>
        public static void Load(Action scene) => nextScene = scene;

        static void Frame()
        {
            if (nextScene != null)
            {
                objects.FindAll(it => !it.isKept).ForEach(Object.Destroy);
                Sweep();
                nextScene();
                nextScene = null;
            }
            var all = objects.Where(it => it.activeInHierarchy).SelectMany(it => it.components)
                .OrderBy(it => it.GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0)
                .ToList();
            foreach (var fresh in all.Where(it => !it.hasStarted))
            {
                fresh.hasStarted = true;
                Send(fresh, "Start");
            }
            all.ForEach(it => Send(it, "FixedUpdate"));
            all.ForEach(it => Send(it, "Update"));
            Sweep();
            all.ForEach(it => Send(it, "LateUpdate"));
        }

        static void Sweep()
        {
            foreach (var owner in objects)
            {
                foreach (var doomed in owner.components.FindAll(it => it.isDoomed || owner.isDoomed))
                {
                    Send(doomed, "OnDisable");
                    Send(doomed, "OnDestroy");
                    doomed.isDestroyed = true;
                    owner.components.Remove(doomed);
                }
            }
            objects.RemoveAll(it => it.isDoomed);
        }

        internal static void Send(Component to, string message)
        {
            if (to)
                to.GetType().GetMethod(message, Private | BindingFlags.Instance)?.Invoke(to, null);
        }
    }
}

namespace UnityEngine.EventSystems
{
    public class EventSystem { public static EventSystem current => null; }
    public class BaseEventData { public BaseEventData(EventSystem system) { } }
    public interface ISubmitHandler { void OnSubmit(BaseEventData data); }
}

namespace UnityEngine.UI
{
    public class Text : Component { public string text = ""; }

    public class Selectable : Component
    {
        public bool interactable = true;
        public bool IsInteractable() => interactable;
    }

    public class Button : Selectable, EventSystems.ISubmitHandler
    {
        public Action onClick;
        public void OnSubmit(EventSystems.BaseEventData data) => onClick();
    }

    public class Toggle : Selectable, EventSystems.ISubmitHandler
    {
        public bool isOn;
        public void OnSubmit(EventSystems.BaseEventData data) => isOn = !isOn;
    }

    public class Field : Selectable
    {
        public string text = "";
        public int characterLimit;
        public bool readOnly;
        public Action<string> onEndEdit = text => { };
    }

    public class InputField : Field { }
}

namespace TMPro
{
    public class TMP_Text : UnityEngine.Component { public string text = ""; }
    public class TMP_InputField : UnityEngine.UI.Field { }
}
