using Seta;

/// <summary>Three questions. A lamp lights at the second, and is the secondary task.</summary>
class Round
{
    const int ToWin = 2;
    const int LampQuestion = 1;
    // Seconds of attention for each letter: a guess at silent reading.
    const double Reading = 0.05;

    static readonly string[] Questions = { "Is a bat a bird?", "Do crabs have ten legs?", "Can an emu fly?" };
    static readonly bool[] Answers = { false, true, false };

    readonly Trace trace;
    int asked;

    public Round(Trace trace)
    {
        this.trace = trace;
        trace.NewPlay();
        trace.Signal("score", Score);
        Ask();
    }

    public int Score { get; private set; }

    public bool IsLampLit { get; private set; }

    public bool IsOver => asked == Questions.Length;

    public string Text => !IsOver ? Questions[asked] : Score >= ToWin ? "You win" : "You lose";

    public void Answer(bool answer)
    {
        var isRight = answer == Answers[asked++];
        if (isRight)
            trace.Signal("score", ++Score);
        trace.Event(isRight ? "right" : "wrong");
        IsLampLit = false;
        if (IsOver)
            trace.Event(Score >= ToWin ? "won" : "lost");
        else
            Ask();
    }

    public void PutOutLamp()
    {
        IsLampLit = false;
        trace.Response();
    }

    void Ask()
    {
        trace.Attention("reading", Reading * Text.Length);
        IsLampLit = asked == LampQuestion;
        if (IsLampLit)
            trace.Probe();
    }
}
