"""Times one planner in closed loop, and prints its plans a second and its cost as JSON.

usage: speed.py farstep|jax MODEL PRECISION SAMPLES HORIZON
"""

import json
import os
import sys
import time
from pathlib import Path

import numpy as np

STATES, ACTIONS, EFFORT, STEPS = 12, 4, 0.1, 40
_RNG = np.random.default_rng(0)
COUPLING = np.linalg.qr(_RNG.normal(size=(STATES, STATES)))[0]
DRIVE = _RNG.normal(size=(ACTIONS, STATES))


def plant(state: np.ndarray, action: np.ndarray) -> np.ndarray:
    return 0.85 * state + 0.15 * np.tanh(state @ COUPLING) + 0.1 * action @ DRIVE


def logs() -> dict[str, np.ndarray]:
    rng = np.random.default_rng(1)
    actions = rng.uniform(-1, 1, (STEPS, 200, ACTIONS))
    states = [rng.normal(size=(200, STATES))]
    for action in actions[:-1]:
        states.append(plant(states[-1], action))
    return {"x": np.stack(states, 1), "u": actions.swapaxes(0, 1)}


def make(planner: str, model: Path, **options):
    if planner == "jax":
        from peer import Controller

        return Controller(model.read_bytes(), effort=EFFORT, **options)
    import farstep

    schema = farstep.Model.load(model).schema
    weight = dict.fromkeys(schema.state, 1.0) | dict.fromkeys(schema.action, EFFORT)
    limits = {"action_low": -1, "action_high": 1, "caution": 0}
    threads = len(os.sched_getaffinity(0))
    return farstep.Controller(model, weight=weight, threads=threads, **limits, **options)


def main() -> None:
    planner, model, precision, samples, horizon = sys.argv[1:]
    shape = {"samples": int(samples), "horizon": int(horizon), "knots": 8, "iterations": 3}
    controller = make(planner, Path(model), precision=precision, **shape)
    cost, medians = 0.0, []
    for state in np.random.default_rng(2).normal(size=(5, STATES)):
        seconds = []
        for _ in range(STEPS):
            began = time.perf_counter()
            action = controller.act(state)
            seconds.append(time.perf_counter() - began)
            state = plant(state, action)
            cost += state @ state + EFFORT * action @ action
        medians.append(np.median(seconds))
    print(json.dumps({"plans_per_second": 1 / min(medians), "cost": cost}))


if __name__ == "__main__":
    main()
