// Two agents, each of which must walk to the end of a corridor that the seed chooses.
using System;
using System.Collections.Generic;
using Seta;
using UnityEngine;

public class Walker : MonoBehaviour, IAgent
{
    const int Length = 4, Patience = 12;

    int place, goal = Length, step, ticks;
    float lean, reward;

    public int ObservationSize => 3;

    public IReadOnlyList<Control> Controls { get; } =
        new[] { Control.Discrete("walk", 3), Control.Continuous("lean", 2) };

    public bool IsDone => place == goal || ticks >= Patience;

    public void Observe(float[] observation)
    {
        observation[0] = (float)place / Patience;
        observation[1] = Math.Sign(goal);
        observation[2] = lean;
    }

    public void Act(Actions actions)
    {
        step = actions.Choice("walk") - 1;
        lean = actions.Axis("lean", 1);
    }

    public float TakeReward()
    {
        var taken = reward;
        reward = 0;
        return taken;
    }

    public void Describe(IDictionary<string, object> info)
    {
        if (IsDone)
            info["is_success"] = place == goal;
    }

    public void Restart()
    {
        goal = UnityEngine.Random.value < 0.5f ? -Length : Length;
        place = ticks = 0;
        lean = 0;
    }

    public string Name() => name;

    void FixedUpdate()
    {
        ticks++;
        place += step;
        reward += 0.25f * step * Math.Sign(goal);
    }
}

static class Corridor
{
    static void Main() => Engine.Run(() =>
    {
        var trainer = new GameObject("Seta").AddComponent<SetaTrainer>();
        trainer.actionRepeat = 1;
        new GameObject("Ada \"é\"", trainer.gameObject).AddComponent<Walker>();
        new GameObject("Bo", trainer.gameObject).AddComponent<Walker>();
    });
}
