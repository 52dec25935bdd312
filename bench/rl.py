"""Measures SAC's return and speed, beside RLtools, SBX and Stable-Baselines3, and MBPO's return.

Prints one JSON line a measurement, and then a table on standard error. The exit status is 1 if any
target is missed. Hopper is slow, so it runs only when it is named.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import farstep

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "bench/rl/peers.py"
REPEATS = 3

# RLtools' settings.
PENDULUM = {
    "steps": 10_000,
    "hidden": [64, 64],
    "batch_size": 100,
    "learning_rate": 1e-3,
    "temperature": 0.5,
    "warm_up_steps": 100,
    "evaluate_every": 2000,
}
# Those of Janner et al. (2019), with farstep's capped refits.
INVERTED_PENDULUM = {
    "algorithm": "mbpo",
    "steps": 7500,
    "warm_up_steps": 500,
    "updates_per_step": 10,
    "target_entropy": -0.05,
    "kept_rounds": 1,
    "evaluate_every": 1250,
}
# Smaller networks and fewer updates than theirs. docs/policies.md gives the other differences.
HOPPER = {
    "algorithm": "mbpo",
    "steps": 100_000,
    "warm_up_steps": 5000,
    "hidden": [128, 128],
    "updates_per_step": 10,
    "target_entropy": 0,
    "model_loss": "squared",
    "model_hidden": [128, 128, 128],
    "members": 4,
    "elites": 3,
    "rollouts": 20_000,
    "rollout_length": [1, 15],
    "rollout_growth": [15_000, 60_000],
    "evaluate_every": 2500,
    "stop_return": 2900,
    "time_limit": 3600,
}


class Check(NamedTuple):
    name: str
    value: float
    least: float


def record(**fields: Any) -> None:
    print(json.dumps(fields), flush=True)


def returns(system: str, seeds: int, settings: dict[str, Any], threads: int) -> list[float]:
    """At the last evaluation, for each seed."""
    last = []
    for seed in range(seeds):
        result = farstep.train_policy(system, seed=seed, threads=threads, quiet=True, **settings)
        summary = result.summary
        curve = {point["step"]: round(point["return"], 1) for point in summary["curve"]}
        record(system=system, seed=seed, seconds=round(summary["seconds"], 1), returns=curve)
        last.append(summary["return"])
        if "stop_return" in settings:
            # The evaluation that ended the run was chosen for being high.
            trial = farstep.simulate(system, policy=result.policy, episodes=10, seed=1000 + seed)
            last[-1] = statistics.mean(float(e.outputs[:-1].sum()) for e in trial.episodes)
            record(system=system, seed=seed, fresh_return=round(last[-1], 1))
    return last


def pendulum(args: argparse.Namespace) -> Iterator[Check]:
    for seed, value in enumerate(returns("gym:Pendulum-v1", 5, PENDULUM, args.threads)):
        yield Check(f"SAC on Pendulum, seed {seed}", value, -200)


def inverted_pendulum(args: argparse.Namespace) -> Iterator[Check]:
    last = returns("gym:InvertedPendulum-v5", 3, INVERTED_PENDULUM, args.threads)
    for seed, value in enumerate(last):
        yield Check(f"MBPO on InvertedPendulum, seed {seed}", value, 1000)


def hopper(args: argparse.Namespace) -> Iterator[Check]:
    last = returns("gym:Hopper-v5", 3, HOPPER, args.threads)
    yield Check("MBPO on Hopper, median of 3 seeds", statistics.median(last), 2500)


def seconds_on(cores: int, *command: Any, repeats: int = REPEATS) -> float:
    """The least of the first number that the command prints."""
    chosen = ",".join(map(str, sorted(os.sched_getaffinity(0))[:cores]))
    words = ["taskset", "-c", chosen, *map(str, command)]
    # Such as OPENBLAS_CORETYPE, which would hold a peer to an older processor.
    plain = {name: value for name, value in os.environ.items() if not name.startswith("OPENBLAS_")}
    return min(
        float(subprocess.check_output(words, env=plain, text=True).split()[0])
        for _ in range(repeats)
    )


def speed(args: argparse.Namespace) -> Iterator[Check]:
    counts = range(1, min(len(os.sched_getaffinity(0)), 2) + 1)
    updates = 500
    small, large = {}, {}
    for precision in ("float32", "bfloat16"):
        for cores in counts:
            run = [cores, args.program, precision, cores]
            small[precision, cores] = seconds_on(*run, 64, 100, 10_000, 0)
            large[precision, cores] = seconds_on(*run, 256, 256, 256 + updates, 0) / updates
            record(
                peer="farstep",
                precision=precision,
                cores=cores,
                small_run_s=round(small[precision, cores], 3),
                large_update_ms=round(1e3 * large[precision, cores], 3),
            )
    if args.no_peers:
        return

    program = args.program.with_name("rltools_sac")
    if not program.exists():
        subprocess.run([args.peer_python, PEERS, "rltools", program], check=True)
    rltools = seconds_on(1, program)
    record(peer="rltools", cores=1, small_run_s=round(rltools, 3))
    yield Check("2 x 64, one core, float32: x RLtools", rltools / small["float32", 1], 1.3)
    yield Check("2 x 64, at best: x RLtools", rltools / min(small.values()), 2)
    for peer, name, least in [("sbx", "SBX", 2), ("sb3", "Stable-Baselines3", 5)]:
        times = [seconds_on(cores, args.peer_python, PEERS, peer, repeats=1) for cores in counts]
        for cores, seconds in zip(counts, times):
            record(peer=peer, cores=cores, large_update_ms=round(1e3 * seconds, 3))
        plain = min(large["float32", cores] for cores in counts)
        yield Check(f"2 x 256, float32: x {name}", min(times) / plain, 1)
        yield Check(f"2 x 256, at best: x {name}", min(times) / min(large.values()), least)


PARTS = {
    "pendulum": pendulum,
    "speed": speed,
    "inverted-pendulum": inverted_pendulum,
    "hopper": hopper,
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--threads", type=int, default=0, help="for learning (default: every core)")
    parser.add_argument("--program", type=Path, default=ROOT / "build/bench/sac_bench")
    parser.add_argument("--peer-python", default=sys.executable, help="that has the peers")
    parser.add_argument("--no-peers", action="store_true")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    checks = [check for part in args.parts or list(PARTS)[:-1] for check in PARTS[part](args)]
    for name, value, least in checks:
        verdict = "" if value >= least else "  MISSED"
        print(f"{name:42}{value:9.2f}   at least {least:g}{verdict}", file=sys.stderr)
    return int(any(not check.value >= check.least for check in checks))


if __name__ == "__main__":
    sys.exit(main())
