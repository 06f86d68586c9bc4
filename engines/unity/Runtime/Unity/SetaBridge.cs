using UnityEngine;

namespace Seta
{
    /// <summary>
    /// Lets a tester connect. Put it on an object of its own in the first scene, which it outlives.
    /// In a release build it does nothing.
    /// </summary>
    // After the game's own scripts, so that a reply shows what a whole frame has done.
    [DefaultExecutionOrder(32000)]
    public sealed class SetaBridge : MonoBehaviour
    {
        [Tooltip("Where to listen. Whoever can reach this address controls the game.")]
        public string address = "127.0.0.1";

        [Tooltip("Seconds that each frame waits for a tester's next request")]
        public float wait = 0.002f;

#if UNITY_EDITOR || DEVELOPMENT_BUILD || SETA_BRIDGE
        static SetaBridge serving;
        ConnectionHandler handler;

        void Awake()
        {
            // Loading the first scene again, as a reset may, brings a second one.
            if (serving)
            {
                Destroy(this);
                return;
            }
            var place = System.Net.IPAddress.Parse(address);
            handler = new ConnectionHandler(SetaGame.Manager, Debug.Log, place);
            serving = this;
            DontDestroyOnLoad(gameObject);
            // The tester's window has the focus.
            Application.runInBackground = true;
        }

        void LateUpdate() => handler?.Poll(handler.IsConnected ? wait : 0);

        void OnDestroy() => handler?.Dispose();
#endif
    }
}
