"""Sweeps under a real Slurm, and on a disk that is really full. Both need root, or sudo."""

import json
import os
import subprocess
import time
from pathlib import Path

import pytest
from conftest import LEVELS

ROOT = [] if os.geteuid() == 0 else ["sudo", "--preserve-env"]
AWKWARD = "a b'c\"d$(touch x)%j"
SWEEP = """
[settings]
scenario = ["flat.txt", "gap.txt"]
curves = "off"
episodes = 64

[grid]
errors.timing = [20, 60]
seed = {{ from = 1, to = {seeds} }}

[slurm]
"""


def make(folder, slurm="", seeds=3):
    folder.mkdir(exist_ok=True)
    for name in ("flat.txt", "gap.txt"):
        (folder / name).write_text(LEVELS[name])
    (folder / "s.toml").write_text(SWEEP.format(seeds=seeds) + slurm)
    return folder / "s.toml"


def summary(folder):
    return (folder / "summary.csv").read_bytes()


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    """Runs `seta sweep` on the cluster's node, and gives its document."""
    home = tmp_path_factory.mktemp("slurm")
    spaces = [
        "unshare",
        "--net",
        "--uts",
        "--pid",
        "--fork",
        "--kill-child",
        "--mount-proc",
    ]
    start = 'echo $$; exec "$@"'
    script = Path(__file__).with_name("slurm.sh")
    with subprocess.Popen(
        [*ROOT, "sh", "-c", start, "sh", *spaces, "bash", script],
        cwd=home,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
    ) as daemons:
        enter = ["nsenter", "--net", "--uts", "-t", daemons.stdout.readline().strip()]
        assert daemons.stdout.readline() == "ready\n"

        def sweep(file, *options, status=0):
            command = [os.environ["SETA_BIN"], "sweep", file.name, "--json", *options]
            done = subprocess.run(
                [*ROOT, *enter, *command],
                cwd=file.parent,
                env=os.environ | {"SLURM_CONF": str(home / "slurm.conf")},
                capture_output=True,
                text=True,
                check=False,
            )
            assert done.returncode == status, done.stderr
            return json.loads(done.stdout) if done.stdout else done.stderr

        yield sweep


def until(condition):
    deadline = time.monotonic() + 180
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.3)
    return found


def test_an_array_and_its_merge_give_the_local_summary(cluster, seta, tmp_path):
    slurm = """
    tasks = 50
    options = ["--cpus-per-task 1", "--gres=gpu:1", "--comment=it's $HOME"]
    setup = ['echo "cores $SLURM_CPUS_PER_TASK, cards $CUDA_VISIBLE_DEVICES."']
    """
    file = make(tmp_path / AWKWARD, slurm)
    seta("sweep", file, "--out", tmp_path / "local", "--seed", 7)
    jobs = cluster(file, "--slurm", "--seed", "7")["slurm"]
    assert jobs["tasks"] == 3
    # The jobs have a copy of their own.
    text = file.read_text()
    file.write_text(text.replace("[20, 60]", "[30]"))
    until(lambda: not cluster(file, "--status")["jobs"])

    assert summary(file.parent / "results/s") == summary(tmp_path / "local")
    logs = {log.name: log.read_text() for log in Path(jobs["folder"]).glob("*.log")}
    assert sorted(logs) == ["merge.log", "task-0.log", "task-1.log", "task-2.log"]
    assert "cores 1, cards ." in logs.pop("merge.log")
    assert all("cards 0." in log or "cards 1." in log for log in logs.values())
    assert not list(tmp_path.rglob("x"))


def test_a_cancelled_sweep_keeps_its_cells(cluster, tmp_path):
    file = make(tmp_path, "tasks = 3\nat_once = 1", seeds=20_000)
    cluster(file, "--slurm")
    assert "already" in cluster(file, "--slurm", status=2)
    done = until(lambda: cluster(file, "--status")["done"])
    assert {"running", "pending"} == {
        job["state"] for job in cluster(file, "--status")["jobs"]
    }
    assert cluster(file, "--cancel")["cancelled"]
    until(lambda: not cluster(file, "--status")["jobs"])
    assert done <= cluster(file, "--status")["done"] < 80_000
    assert "stopped" in next(tmp_path.rglob("task-0.log")).read_text()
    assert not list(tmp_path.rglob("merge.log"))


def test_a_refusal_is_passed_on_and_leaves_no_job(cluster, tmp_path):
    file = make(tmp_path, "options = ['--hold']\nmerge_options = ['-p nowhere']")
    assert "invalid partition" in cluster(file, "--slurm", status=2).lower()
    until(lambda: not cluster(file, "--status")["jobs"])


def test_a_full_disk_loses_no_cell(seta, tmp_path):
    file = make(tmp_path, seeds=150)
    seta("sweep", file, "--out", tmp_path / "calm")
    # The disk grows after each try, so that it is full at many points of the run and the merge.
    script = """
    mkdir disk && mount -t tmpfs -o size=4k tmpfs disk
    grow() {
        for ((size = $1; size < 100000; size += size / 4)); do
            mount -o remount,size=${size}k disk
            "$SETA_BIN" sweep s.toml --out disk >/dev/null 2>told && break
            grep -q "No space left" told || exit 1
            "$SETA_BIN" sweep s.toml --out disk --status --json
        done
    }
    grow 4
    # By luck, the try that stored the last cell may have had room to merge too.
    rm disk/summary.csv
    grow "$(df --output=used -k disk | tail -1)"
    cp disk/summary.csv .
    """
    command = [*ROOT, "unshare", "--mount", "bash", "-c", script]
    run = subprocess.run(
        command, cwd=tmp_path, capture_output=True, text=True, check=False
    )
    assert (run.returncode, run.stderr) == (0, ""), (tmp_path / "told").read_text()
    done = [json.loads(line)["done"] for line in run.stdout.splitlines()]
    assert done == sorted(done) and done[-1] == 600
    assert any(0 < count < 600 for count in done)
    assert summary(tmp_path) == summary(tmp_path / "calm")
