#if UNITY_EDITOR || DEVELOPMENT_BUILD || SETA_BRIDGE
using System;
using System.Collections.Generic;
using System.Linq;
using Json = System.Collections.Generic.Dictionary<string, object>;

namespace Seta
{
    /// <summary>An agent, and what it has met in the ticks since its last action.</summary>
    sealed class Seat
    {
        readonly IAgent agent;
        readonly float[] observation;

        public Seat(IAgent agent)
        {
            this.agent = agent;
            observation = new float[agent.ObservationSize];
        }

        public float Reward { get; private set; }
        public bool IsDone { get; private set; }
        public Json Info { get; } = new Json();

        public Json ObservationSpace() =>
            new Json { ["obs"] = new Json { ["size"] = new[] { observation.Length }, ["space"] = "box" } };

        public Dictionary<string, Json> ActionSpace() =>
            agent.Controls.ToDictionary(control => control.Name, control => new Json
            {
                ["size"] = control.Size,
                ["action_type"] = control.IsDiscrete ? "discrete" : "continuous",
            });

        public Json Observe()
        {
            agent.Observe(observation);
            return new Json { ["obs"] = observation };
        }

        public void Act(object json)
        {
            Reward = 0;
            IsDone = false;
            agent.Act(new Actions(json, agent.Controls));
        }

        /// <summary>What happens after the end of an episode belongs to none.</summary>
        public void Tick()
        {
            if (IsDone)
                return;
            Reward += agent.TakeReward();
            IsDone = agent.IsDone;
            Info.Clear();
            agent.Describe(Info);
        }

        public void Restart()
        {
            agent.Restart();
            agent.TakeReward();
        }

        public object Call(string name)
        {
            var method = agent.GetType().GetMethod(name, Type.EmptyTypes);
            if (method == null)
                throw new FormatException($"{agent.GetType().Name} has no public method {name}()");
            return method.Invoke(agent, null);
        }
    }
}
#endif
