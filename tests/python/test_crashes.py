"""No kill, full disk or number of threads changes what a long command leaves behind."""

import json
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest

import farstep
from plant import BUILD, COLUMNS

KILLS = 50
STUDY = """
[settings]
system = "pendulum"
episodes = 4
steps = 100
horizon = 10
model = "D"
hidden = [16]
epochs = 30

[grid]
loss_horizon = [1, 2, 3]
seed = [0, 1, 2, 3]
"""


class Job:
    """Writes to the folder `out`, of which the file `result` decides everything."""

    def __init__(self, result, *words):
        self.result = Path("out", result)
        self.words = [BUILD / "farstep", *words, "--out", "out", "--quiet"]

    def run(self, *more, **how):
        return subprocess.run([*self.words, *more], capture_output=True, text=True, **how)

    def finish(self, *more):
        done = self.run(*more)
        assert done.returncode == 0, done.stderr
        return self.result.read_bytes()


@pytest.fixture(params=["fit", "study", "train-policy"])
def job(request, log_file):
    if request.param == "fit":
        network = ["--model=DE", "--hidden=32,32", "--loss-horizon=4", "--epochs=8"]
        return Job("model.farstep", "fit", log_file, *COLUMNS, *network)
    if request.param == "study":
        Path("own.toml").write_text(STUDY)
        return Job("results/own.csv", "study", "own.toml")
    agent = ["--hidden=32,32", "--batch-size=32", "--steps=4000", "--evaluation-episodes=1"]
    return Job(
        "policy.farstep", "train-policy", "--system=pendulum", *agent, "--checkpoint-every=0.02"
    )


def visible_files():
    """Drafts have names that start with a dot."""
    paths = Path("out").rglob("*")
    return {p for p in paths if p.is_file() and not any(part[0] == "." for part in p.parts)}


def check_whole(path):
    if path.suffix == ".json":
        json.loads(path.read_text())
    elif path.suffix == ".farstep":
        (farstep.Policy if path.stem == "policy" else farstep.Model).load(path)
    elif path.suffix == ".html":
        assert path.read_text().rstrip().endswith("</html>")
    elif path.suffix == ".csv":
        assert path.read_text().endswith("\n")


def test_kills_at_random_moments_damage_nothing(job):
    began = time.perf_counter()
    expected = job.finish()
    seconds = time.perf_counter() - began
    rng = random.Random(0)
    kills = 0
    while kills < KILLS:
        before = visible_files()
        with subprocess.Popen(job.words, stdout=subprocess.DEVNULL) as process:
            time.sleep(rng.uniform(0, seconds))
            process.kill()
        assert process.returncode in (0, -signal.SIGKILL)
        assert visible_files() >= before
        for path in visible_files():
            check_whole(path)
        if process.returncode == 0:
            assert job.result.read_bytes() == expected
            shutil.rmtree("out")
        else:
            kills += 1
    assert job.finish() == expected


@pytest.mark.parametrize("room", [0, 3_000, 1_000_000])
def test_a_full_disk_is_reported_and_loses_nothing(job, room):
    def fill_disk():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    def fail():
        done = job.run(preexec_fn=fill_disk)
        assert done.returncode == 1
        assert "Cannot write" in done.stderr + done.stdout
        for path in visible_files():
            check_whole(path)
        assert not list(Path("out").rglob(".*"))

    expected = job.finish()
    before = visible_files()
    fail()
    assert (visible_files(), job.result.read_bytes()) == (before, expected)
    shutil.rmtree("out")
    fail()
    assert job.finish() == expected


def test_any_number_of_threads_gives_the_same_bytes(job):
    results = set()
    for threads in (1, 2, 8):
        results.add(job.finish(f"--threads={threads}"))
        shutil.rmtree("out")
    assert len(results) == 1
