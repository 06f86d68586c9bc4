using System.Threading;

/// <summary>The connection to the machine that runs the museum's games.</summary>
class Controller
{
    readonly Bugs bugs;
    readonly ManualResetEventSlim wake = new ManualResetEventSlim();
    Thread caller;
    volatile bool hasAnswered;

    public Controller(Bugs bugs) => this.bugs = bugs;

    public bool IsConnected => caller != null && !caller.IsAlive && hasAnswered;

    /// <summary>Waits for an answer on another thread, so that the menu stays alive.</summary>
    public void Connect()
    {
        hasAnswered = false;
        wake.Reset();
        caller = new Thread(() => wake.Wait()) { IsBackground = true };
        caller.Start();
    }

    public void Answer()
    {
        hasAnswered = true;
        wake.Set();
    }

    public void Cancel()
    {
        // The bug: it waits for a thread that nobody has woken.
        if (bugs.HasFlag(Bugs.Freeze))
            caller.Join();
        Close();
    }

    public void Close()
    {
        wake.Set();
        caller?.Join();
        caller = null;
    }
}
