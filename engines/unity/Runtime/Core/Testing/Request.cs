namespace Seta
{
    /// <summary>What a tester asks for. What it leaves out is an empty string.</summary>
    public sealed class Request
    {
        public Request(string command, string id, string text)
        {
            Command = command;
            Id = id;
            Text = text;
        }

        public string Command { get; }
        public string Id { get; }
        public string Text { get; }
    }
}
