using System.Collections.Generic;

namespace Seta
{
    /// <summary>A player that a trainer controls.</summary>
    public interface IAgent
    {
        /// <summary>How many numbers it observes.</summary>
        int ObservationSize { get; }

        IReadOnlyList<Control> Controls { get; }

        /// <summary>Whether its episode is over. It is then reset.</summary>
        bool IsDone { get; }

        /// <summary>Writes what it sees, best between -1 and 1.</summary>
        void Observe(float[] observation);

        /// <summary>The action holds until the next.</summary>
        void Act(Actions actions);

        /// <summary>The reward since the last call.</summary>
        float TakeReward();

        /// <summary>May add numbers, truths or text about a step, such as <c>is_success</c>.</summary>
        void Describe(IDictionary<string, object> info);

        /// <summary>Starts an episode. Not called Reset, which Unity's editor would call.</summary>
        void Restart();
    }
}
