"""Checks fit's promises on simulated systems. The exit status is 1 on a miss.

bands: 90% bands cover 87-93% of fresh logged values at steps 1, 10 and 50, as a mean over channels
and seeds, and their interval score is no worse than that of one constant width for each channel.
clean: without noise, the default is at most 10% worse in 1 - mean R2 than the best one-step model,
unless that figure is already below 1e-4.
"""

import argparse
import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import farstep

HISTORY, HORIZON, ROWS = 20, 50, 400
STEPS = [0, 9, 49]
Array = np.ndarray
Slope = Callable[[Array, Array], Array]


def masses(x: Array, u: Array) -> Array:
    spring = 6 * (x[1] - x[0])
    return np.stack([x[2], x[3], 3 * u + spring - 4 * x[0] - 0.8 * x[2], -spring - 0.5 * x[3]])


def pendulum(x: Array, u: Array) -> Array:
    return np.stack([x[1], 6 * np.tanh(u) - 9.81 * np.sin(x[0]) - 0.4 * x[1] * (1 + abs(x[1]))])


def van_der_pol(x: Array, u: Array) -> Array:
    return np.stack([x[1], 2 * (1 - x[0] ** 2) * x[1] - 4 * x[0] + 3 * u])


SYSTEMS: dict[str, tuple[Slope, int]] = {
    "masses": (masses, 4),
    "pendulum": (pendulum, 2),
    "van-der-pol": (van_der_pol, 2),
}
ONE_STEP_MODELS: list[dict[str, Any]] = [
    {"model": "LIN"},
    {"model": "D"},
    {"model": "PE", "learning_rate": 1e-3},
    {"model": "D", "hidden": [64, 64], "activation": "silu", "optimizer": "soap"}
    | {"batch_size": 256, "epochs": 400},
]


def simulate(name: str, episodes: int, noise: float, seed: int) -> dict[str, Array]:
    """Logs at 20 Hz under smooth random actions, with process noise a fifth of the sensor's."""
    (slope, size), rng, dt = SYSTEMS[name], np.random.default_rng(seed), 0.05
    x, u = rng.normal(0, 0.5, (size, episodes)), np.zeros(episodes)
    states, actions = [], []
    for _ in range(ROWS):
        u = 0.8 * u + rng.normal(0, 0.5, episodes)
        states.append(x + noise * rng.normal(size=x.shape))
        actions.append(u[None])
        k1 = slope(x, u)
        k2 = slope(x + dt / 2 * k1, u)
        k3 = slope(x + dt / 2 * k2, u)
        x = x + dt / 6 * (k1 + 2 * k2 + 2 * k3 + slope(x + dt * k3, u))
        x += noise / 5 * rng.normal(size=x.shape)
    return {"state": np.transpose(states, (2, 0, 1)), "action": np.transpose(actions, (2, 0, 1))}


def forecast(model: farstep.Model, logs: dict[str, Array]) -> tuple[Any, Array]:
    """Forecasts of windows all through the logs, and the logged values for them."""
    states, actions = (
        np.concatenate(sliding_window_view(logs[key], HISTORY + 1 + HORIZON, axis=1)[:, ::5])
        for key in ("state", "action")
    )
    states, actions = states.swapaxes(1, 2), actions.swapaxes(1, 2)
    return model.forecast(states[:, : HISTORY + 1], actions[:, :-1]), states[:, HISTORY + 1 :]


def interval_score(error: Array, width: Array) -> Array:
    """Gneiting and Raftery's score of a central 90% interval, by channel."""
    return (2 * width + 20 * np.maximum(error - width, 0)).mean((0, 1))


def fit(logs: dict[str, Array], **options: Any) -> farstep.Model:
    return farstep.fit(logs, horizon=HORIZON, test="none", progress=lambda _: True, **options).model


def check_bands(name: str, seeds: int, effort: str) -> bool:
    rows = []
    for seed in range(seeds):
        model = fit(simulate(name, 50, 0.05, seed), seed=seed, effort=effort)
        guess, truth = forecast(model, simulate(name, 100, 0.05, 1000 + seed))
        error, width = abs(truth - guess.states), (guess.high - guess.low) / 2
        # The rival is given the best constant width for these very logs.
        constant = np.quantile(error, 0.9, axis=(0, 1))
        score = (interval_score(error, width) / interval_score(error, constant)).mean()
        rows.append([*(error <= width)[:, STEPS].mean((0, 2)), score])
        print(f"  {name} seed {seed}: {np.round(rows[-1], 3)}", flush=True)
    *coverage, score = np.mean(rows, axis=0)
    print(f"{name}: coverage {np.round(coverage, 3)}, interval score {score:.3f} of constant width")
    return bool(min(coverage) >= 0.87 and max(coverage) <= 0.93 and score <= 1)


def check_clean(name: str, effort: str) -> bool:
    logs, fresh = simulate(name, 25, 0, 0), simulate(name, 25, 0, 1000)

    def error(**options: Any) -> float:
        guess, truth = forecast(fit(logs, **options), fresh)
        return float((((guess.states - truth) ** 2).mean(0) / truth.var(0)).mean())

    default = error(effort=effort)
    one_step = np.nanmin([error(**options) for options in ONE_STEP_MODELS])
    print(f"{name}: 1 - mean R2 {default:.2g}, best one-step model {one_step:.2g}", flush=True)
    return bool(default < 1e-4 or default <= 1.1 * one_step)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["bands", "clean"])
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--effort", default="normal")
    args = parser.parse_args()
    met = []
    for name in SYSTEMS:
        if args.only != "clean":
            met.append(check_bands(name, args.seeds, args.effort))
        if args.only != "bands":
            met.append(check_clean(name, args.effort))
    print(f"{sum(met)} of {len(met)} checks met")
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
