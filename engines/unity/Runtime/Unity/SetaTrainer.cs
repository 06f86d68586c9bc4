using UnityEngine;

namespace Seta
{
    /// <summary>
    /// Gives the agents on and under its game object to a trainer, if one listens.
    /// In a release build it does nothing.
    /// </summary>
    // Before the game's own scripts, which then move by this step's action.
    [DefaultExecutionOrder(-32000)]
    public sealed class SetaTrainer : MonoBehaviour
    {
        [Tooltip("The steps of the physics for which an action holds, unless the trainer says")]
        public int actionRepeat = 4;

        /// <summary>While this is true, a game should not read the player's own input.</summary>
        public bool IsTraining { get; private set; }

#if UNITY_EDITOR || DEVELOPMENT_BUILD || SETA_BRIDGE
        TrainerConnection trainer;

        void Start()
        {
            var options = new TrainingOptions { ActionRepeat = actionRepeat };
            options.Read(System.Environment.GetCommandLineArgs());
            trainer = TrainerConnection.Open(GetComponentsInChildren<IAgent>(), options, Debug.Log);
            IsTraining = trainer != null;
            if (!IsTraining)
                return;
            Random.InitState(options.Seed);
            trainer.Reseed = Random.InitState;
            Time.timeScale = (float)options.Speedup;
            Application.runInBackground = true;
        }

        void FixedUpdate()
        {
            if (IsTraining && !trainer.Tick())
            {
                IsTraining = false;
                Application.Quit();
            }
        }

        void OnDestroy() => trainer?.Dispose();
#endif
    }
}
