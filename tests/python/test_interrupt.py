"""Long calls let other threads run, and stop at a real Ctrl-C."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
# Each would take hours. The second spends them on the gradients of one update.
CALLS = [
    "seta.train('seta/Platformer-v1', 1e12)",
    "seta.train('seta/Patrol-v1', epochs=10**7)",
    "seta.robustness('CartPole-v1', steps=1e12)",
    f"seta.rank({str(EXAMPLES / 'levels')!r}, precision=0, episodes=10**7, threads=1)",
    f"seta.patrol({str(EXAMPLES / 'sites/museum.toml')!r}, batches=50_000, threads=1)",
]
# The thread can speak only if the call lets it, many times over.
PROGRAM = """
import os, signal, threading, time, seta

def speak():
    for _ in range(50):
        time.sleep(0.01)
    print("under way", flush=True)

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Thread(target=speak).start()
try:
    {}
except KeyboardInterrupt:
    try:
        os.wait()
    except ChildProcessError:
        print("stopped, and nothing runs on")
"""


@pytest.mark.parametrize("call", CALLS)
def test_ctrl_c_stops_it(call, tmp_path):
    program = "import faulthandler; faulthandler.dump_traceback_later(120, exit=True)\n"
    with subprocess.Popen(
        [sys.executable, "-c", program + PROGRAM.format(call)],
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"TMPDIR": str(tmp_path)},
    ) as child:
        assert child.stdout.readline() == "under way\n"
        child.send_signal(signal.SIGINT)
        assert child.stdout.read() == "stopped, and nothing runs on\n"
    assert list(tmp_path.iterdir()) == []
