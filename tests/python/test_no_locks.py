"""A file system without locks, as some NFS mounts are. Linux's loader stands in for one."""

import os
import subprocess

import pytest
from test_cluster import make, summary

REFUSAL = """
#include <errno.h>
#include <stdio.h>

int flock(int file, int operation) {
    fputs("no locks\\n", stderr);
    errno = ENOLCK;
    return -1;
}
"""


@pytest.fixture
def without_locks(tmp_path):
    library = tmp_path / "refusal.so"
    command = ["cc", "-shared", "-fPIC", "-x", "c", "-", "-o", library]
    subprocess.run(command, input=REFUSAL, text=True, check=True)
    return {**os.environ, "LD_PRELOAD": str(library)}


def test_two_copies_of_a_sweep_leave_whole_results(seta, tmp_path, without_locks):
    file, out = make(tmp_path, seeds=20), tmp_path / "shared"
    seta("sweep", file, "--out", tmp_path / "calm")
    command = [os.environ["SETA_BIN"], "sweep", file, "--out", out]
    copies = [
        subprocess.Popen(command, env=without_locks, stderr=subprocess.PIPE, text=True)
        for _ in range(2)
    ]
    for copy in copies:
        told = copy.communicate(timeout=600)[1]
        assert copy.returncode == 0 and "no locks" in told, told
    assert summary(out) == summary(tmp_path / "calm")
