"""Times what the Python package adds to the C++ core, and exits with 1 if a target is missed.

A batched predict is within 5% of C++, one step takes at most half of PyTorch's time, and
`farstep --help` answers within 100 ms.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np

import farstep
from kernels import ROOT, WORKLOADS, Workload, run_on, time_farstep

ROUNDS = 3  # The two sides take turns, so that a slow spell does not fall on one of them.


def microseconds(call: Callable[[], object]) -> float:
    """As the peers are timed: the best of five blocks of 0.4 s, after a warm-up."""
    calls = max(1, int(0.4 / min(timeit.repeat(call, number=1, repeat=3))))
    return 1e6 * min(timeit.repeat(call, number=calls, repeat=5)) / calls


def problem(w: Workload) -> tuple[farstep.Model, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(0)
    logs = {
        "state": rng.normal(size=(10, 100, w.states)),
        "action": rng.normal(size=(10, 100, w.actions)),
    }
    kind = {"model": "DE", "members": w.members} if w.members > 1 else {"model": "D"}
    model = farstep.fit(logs, **kind, hidden=w.hidden, epochs=1, horizon=5, quiet=True).model
    return (
        model,
        rng.uniform(-1, 1, (w.batch, 1, w.states)),
        rng.uniform(-1, 1, (w.batch, w.horizon, w.actions)),
    )


def time_batch(name: str, program: Path, cores: int) -> tuple[float, float]:
    model, states, actions = problem(WORKLOADS[name])
    rounds = [
        (
            microseconds(lambda: model.predict(states, actions)),
            time_farstep(program, name, "float32", cores)["us"],
        )
        for _ in range(ROUNDS)
    ]
    python, cpp = map(min, zip(*rounds))
    return python, cpp


def time_step() -> float:
    """Like the peer's step, it takes a state and an action, and returns the next state."""
    model, states, actions = problem(WORKLOADS["step"])
    tracker, state, action = farstep.Tracker(model), states[0, 0], actions[0, 0]
    return microseconds(lambda: (tracker.observe(state), tracker.step(action)))


def time_help() -> float:
    command = [Path(sys.executable).with_name("farstep"), "--help"]
    runs = timeit.repeat(
        lambda: subprocess.run(command, check=True, capture_output=True), number=1, repeat=15
    )
    return 1e3 * statistics.median(runs)


def report(name: str, figure: float, limit: float, detail: str) -> bool:
    outcome = "met" if figure <= limit else "MISSED"
    print(f"{name:34}{figure:7.2f}  {outcome:7}(at most {limit:g})  {detail}")
    return figure <= limit


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, default=ROOT / "build/bench/kernels_bench")
    parser.add_argument("--peers", type=Path, default=ROOT.parent / "shared/bench/peers.py")
    parser.add_argument("--peer-python", default=sys.executable, help="a Python that has PyTorch")
    args = parser.parse_args()
    cores = len(os.sched_getaffinity(0))
    met = []
    for name in ("rollout-small", "rollout"):
        python, cpp = time_batch(name, args.program, cores)
        met.append(
            report(f"{name}, Python / C++", python / cpp, 1.05, f"{python:.0f} / {cpp:.0f} µs")
        )
    ours = time_step()
    if args.peers.exists():
        peer = json.loads(run_on(cores, args.peer_python, args.peers, "torch", "step"))["us"]
        met.append(
            report("step, Python / PyTorch", ours / peer, 0.5, f"{ours:.1f} / {peer:.1f} µs")
        )
    else:
        print(f"step: {ours:.1f} µs. Without {args.peers} there is nothing to compare it with.")
    met.append(report("farstep --help, ms", time_help(), 100, ""))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
