"""A game of pressing at the third step, which breaks down after so many steps.

It takes `--fault=close|hang|nan`, `--after=STEPS` and `--port=N`.
"""

import json
import os
import socket
import struct
import sys
from pathlib import Path
from time import sleep

OPTIONS = dict(word.removeprefix("--").split("=") for word in sys.argv[1:])
INFO = {
    "type": "env_info",
    "n_agents": 1,
    "observation_space": {"obs": {"space": "box", "size": [1]}},
    "action_space": {"press": {"action_type": "discrete", "size": 2}},
}


def messages(stream):
    while header := stream.read(4):
        yield json.loads(stream.read(struct.unpack("<I", header)[0]))


def main():
    connection = socket.create_connection(("127.0.0.1", int(OPTIONS["port"])))
    time = steps = 0
    for message in messages(connection.makefile("rb")):
        match message["type"]:
            case "handshake":
                continue
            case "close":
                return
            case "env_info":
                answer = dict(INFO)
            case "reset":
                time, answer = 0, {"type": "reset"}
            case "action":
                time, steps = (time + 1) % 3, steps + 1
                won = time == 0 and message["action"][0]["press"] == 1
                answer = {"type": "step", "reward": [won], "done": [time == 0]}
                answer["info"] = [{"is_success": won}]
        answer["obs"] = [{"obs": [time]}]
        if steps > int(OPTIONS.get("after", steps)):
            print("out of mana", flush=True)
            if OPTIONS["fault"] == "close":
                sys.exit(5)
            if OPTIONS["fault"] == "hang":
                Path("hanging").write_text(str(os.getpid()))
                sleep(120)
            answer["reward"] = [float("nan")]
        text = json.dumps(answer).encode()
        connection.sendall(struct.pack("<I", len(text)) + text)


main()
