using UnityEngine;

namespace Seta
{
    /// <summary>What a game's own scripts call, in any scene and any build.</summary>
    public static class SetaGame
    {
        public static TestingManager Manager { get; private set; }

        public static Trace Trace => Manager.Trace;

        // Not in a static constructor: the editor may keep statics from one play to the next.
        [RuntimeInitializeOnLoadMethod(RuntimeInitializeLoadType.SubsystemRegistration)]
        static void Begin()
        {
            // Unscaled, since a player's attention goes on while a menu stops the game.
            Manager = new TestingManager(new Trace(() => Time.unscaledTimeAsDouble));
            Application.quitting += End;
        }

        static void End()
        {
            Application.quitting -= End;
            Trace.Dispose();
        }
    }
}
