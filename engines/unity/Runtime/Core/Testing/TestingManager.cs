using System;
using System.Collections.Generic;

namespace Seta
{
    /// <summary>Carries out a tester's commands. It knows nothing of how they arrive.</summary>
    public sealed class TestingManager
    {
        public TestingManager(Trace trace)
        {
            Trace = trace;
            Commands = new Dictionary<string, Action<Request>>
            {
                // Every reply has the view.
                ["get view state"] = request => { },
                ["trigger button"] = request => Visible(request.Id).Trigger(),
                ["set label value"] = request => Visible(request.Id).SetText(request.Text),
                ["reset"] = request => StartAgain(),
            };
        }

        public Trace Trace { get; }

        public ObjectManager Objects { get; } = new ObjectManager();

        /// <summary>By name. Add your own, or replace one.</summary>
        public Dictionary<string, Action<Request>> Commands { get; }

        /// <summary>Brings the game back to its state at launch.</summary>
        public Action Reset { get; set; }

        public void Execute(Request request)
        {
            if (!Commands.TryGetValue(request.Command, out var command))
                throw new Refusal($"the game has no command `{request.Command}`");
            command(request);
        }

        /// <summary>Fills a list with the state of every test object.</summary>
        public void View(List<ViewState> states)
        {
            states.Clear();
            var objects = Objects.Gather();
            for (var i = 0; i < objects.Count; i++)
            {
                objects[i].PreGetViewState();
                states.Add(objects[i].GetViewState());
            }
        }

        // A tester may do only what a player could.
        ITestObject Visible(string id)
        {
            var found = Objects.Find(id);
            found.PreGetViewState();
            if (!found.IsVisible)
                throw new Refusal($"`{id}` is not visible, so it cannot be used");
            return found;
        }

        void StartAgain()
        {
            if (Reset == null)
                throw new Refusal("the game cannot be reset: set its TestingManager.Reset");
            Trace.NewPlay();
            Reset();
        }
    }
}
