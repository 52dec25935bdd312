"""Checks the controller's promises, on the real systems. The exit status is 1 on a miss.

swingup: from 5 random episodes and at most 45 of its own, `control --learn` returns 800 without
noise and 750 at 1% sensor noise, as the mean of 10 further episodes, on each of 3 seeds.
realtime: the quadrotor tracks an attitude reference with 256 samples of 25 steps on one core. The
99th percentile of latency is under 5 ms, and the RMS error within 1.2 times the true equations',
both over whole flights and after the first second, in which it recovers from its tilted start.
speed: for a 2 x 64 model, at least twice the plans a second of the same planner jitted in JAX,
each at its best number of cores and precision.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np

import farstep

sys.path.insert(0, str(Path(__file__).parent / "control"))
import speed as timing

RATE, FLIGHT_STEPS = 50, 250


def swingup(args: argparse.Namespace) -> bool:
    met = True
    for noise, least in ((0, 800), (0.01, 750)):
        for seed in args.seeds if noise in args.noise else ():
            result = farstep.control(
                system="swingup",
                learn=True,
                stop_return=830,
                sensor_noise_share=noise,
                seed=seed,
                threads=args.threads,
                quiet=True,
            )
            summary = result.summary
            own = summary["learning"]["episodes"] - summary["learning"]["random_episodes"]
            print(
                f"swingup, noise {noise}, seed {seed}: {summary['mean_return']:.0f} "
                f"(needs {least}) after {own} own episodes, in {summary['seconds']:.0f} s; "
                f"episodes {' '.join(f'{value:.0f}' for value in result.returns)}",
                flush=True,
            )
            met &= summary["mean_return"] >= least
    return met


def attitude_reference(seed: int) -> dict[str, np.ndarray]:
    """Sines of 0.1 rad that fade in from level. Yaw, with far less torque, gets a slow one."""
    rng, time = np.random.default_rng(seed), np.arange(FLIGHT_STEPS + 25) / RATE

    def sine(lowest: float, highest: float) -> np.ndarray:
        turns = rng.uniform(lowest, highest) * time + rng.random()
        return 0.1 * np.minimum(time, 1) * np.sin(2 * np.pi * turns)

    tilts = {name: sine(0.2, 0.5) + sine(0.5, 0.8) for name in ("roll", "pitch")}
    return tilts | {"yaw": sine(0.1, 0.3)}


def fly(model: farstep.Model | None, seed: int) -> tuple[np.ndarray, dict[str, Any]]:
    """The RMS error of whole flights and of what follows the first second, and the summary."""
    reference = attitude_reference(seed)
    result = farstep.control(
        model,
        system="quadrotor",
        sample_rate=RATE,
        steps=FLIGHT_STEPS,
        reference=reference,
        samples=256,
        caution=0,  # The true equations have no training data to keep to.
        horizon=25,
        seed=seed,
        threads=1,
        quiet=True,
    )
    if result.summary["steps"] < 10 * FLIGHT_STEPS:  # It tipped over.
        return np.full(2, np.nan), result.summary
    columns = [result.logs.schema.state.index(name) for name in reference]
    flown = np.array([episode.states[:, columns] for episode in result.logs.episodes])
    squares = (flown - np.stack([*reference.values()], 1)[: FLIGHT_STEPS + 1]) ** 2
    return np.sqrt([squares.mean(), squares[:, RATE:].mean()]), result.summary


def realtime(args: argparse.Namespace) -> bool:
    met = True
    for seed in args.seeds:
        logs = farstep.simulate(
            "quadrotor", sample_rate=RATE, dither=0.3, episodes=40, steps=FLIGHT_STEPS, seed=seed
        )
        model = farstep.fit(
            logs, horizon=25, effort="quick", seed=seed, threads=args.threads, quiet=True
        ).model
        (exact, _), (learned, summary) = fly(None, seed), fly(model, seed)
        ms = {name: 1e3 * value for name, value in summary["latency_seconds"].items()}
        ratios = learned / exact
        print(
            f"realtime, seed {seed}: latency {ms['median']:.2f} ms, worst {ms['worst']:.2f}, "
            f"99th percentile {ms['p99']:.2f} (needs under 5); RMS error {learned[0]:.4f} rad "
            f"against {exact[0]:.4f}, {ratios[0]:.2f} times, and after the first second "
            f"{learned[1]:.4f} against {exact[1]:.4f}, {ratios[1]:.2f} times; {summary['model']}",
            flush=True,
        )
        met &= ms["p99"] < 5 and bool(np.all(ratios <= 1.2))
    return met


def time_planner(planner: str, model: Path, precision: str, cores: list[int]) -> dict[str, float]:
    pin = ["taskset", "-c", ",".join(map(str, cores))]
    command = [*pin, sys.executable, timing.__file__, planner, model, precision, "256", "25"]
    return json.loads(subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout)


def speed(args: argparse.Namespace) -> bool:
    met = True
    available = sorted(os.sched_getaffinity(0))
    for activation in ("relu", "silu"):
        recipe = {"model": "D", "hidden": [64, 64], "activation": activation, "optimizer": "soap"}
        fitted = farstep.fit(timing.logs(), state="x", action="u", epochs=5, quiet=True, **recipe)
        best = {"farstep": 0.0, "jax": 0.0}
        with tempfile.TemporaryDirectory() as folder:
            fitted.model.save(model := Path(folder) / "model.farstep")
            for cores in (available[:count] for count in range(1, min(len(available), 2) + 1)):
                for precision in ("float32", "bfloat16"):
                    ours, peer = (time_planner(name, model, precision, cores) for name in best)
                    rates = ours["plans_per_second"], peer["plans_per_second"]
                    best = {name: max(best[name], rate) for name, rate in zip(best, rates)}
                    print(
                        f"speed, {activation}, {precision}, {len(cores)} core(s): {rates[0]:.0f} "
                        f"plans a second against {rates[1]:.0f}, {rates[0] / rates[1]:.2f} times; "
                        f"closed-loop cost {ours['cost']:.1f} against {peer['cost']:.1f}",
                        flush=True,
                    )
                    # Otherwise they are not doing the same job.
                    met &= abs(ours["cost"] / peer["cost"] - 1) < 0.05
        lead = best["farstep"] / best["jax"]
        print(f"speed, {activation}, each at its best: {lead:.2f} times (needs 2)", flush=True)
        met &= lead >= 2
    return met


PARTS = {"speed": speed, "realtime": realtime, "swingup": swingup}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parser.add_argument("--seeds", type=int, nargs="+", default=[0, 1, 2])
    parser.add_argument("--noise", type=float, nargs="+", choices=[0, 0.01], default=[0, 0.01])
    parser.add_argument("--threads", type=int, help="for learning and fitting")
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    missed = [name for name in args.parts or PARTS if not PARTS[name](args)]
    print(f"Missed: {', '.join(missed)}." if missed else "All met.")
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())
