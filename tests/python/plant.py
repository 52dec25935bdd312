"""Logs of x' = 0.9 x + 0.5 u, and a way to run the command line on them."""

import csv
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build"
SCRIPT = Path(sys.executable).with_name("farstep")
COLUMNS = ["--state", "x", "--action", "u", "--episode", "episode", "--time", "t"]
LINEAR = [*COLUMNS, "--model", "LIN", "--horizon", "20"]


def respond(x, actions):
    """The states that follow `x`."""
    return np.array([x := 0.9 * x + 0.5 * u for u in actions])


def logs(episodes=10, rows=200, seed=0, step=0.01, noise=0.0):
    rng = np.random.default_rng(seed)
    u = rng.uniform(-1, 1, (episodes, rows))
    x = np.array([[0, *respond(0, actions[:-1])] for actions in u])
    return {
        "episode": np.repeat(np.arange(episodes), rows),
        "t": np.tile(step * np.arange(rows), episodes),
        "x": x.ravel() + noise * rng.normal(size=x.size),
        "u": u.ravel(),
    }


def write(path, columns):
    with open(path, "w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*(c.tolist() for c in columns.values()))])
    return path


def read(path):
    with open(path, newline="") as file:
        header, *rows = csv.reader(file)
    return dict(zip(header, map(np.array, zip(*rows))))


def run(*words, status=0):
    done = subprocess.run([SCRIPT, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done
