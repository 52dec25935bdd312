"""The controller's default planner in JAX, jitted whole, for one network without hidden state."""

import json
import struct

import jax
import jax.numpy as jnp
import numpy as np

NOISE_SHARES = np.array([1, 0.6, 0.35, 0.2, 0.1, 0.05, 0.02, 0.008], np.float32)
FROM_BEST = np.array([0, 0.25, 0.5, 0.75], np.float32)
FROM_WARM_START = np.array([0, 0.1, 0.25, 0.5, 0.75, 1, 1.25, 1.5, 2, 2.5, 3, 4], np.float32)


def read_network(content: bytes) -> tuple[list[tuple[np.ndarray, np.ndarray]], str]:
    """The weights and biases in a model file, with its scaling folded in, and the activation."""
    at = 16

    def take(count: int, dtype: type) -> np.ndarray:
        nonlocal at
        values = np.frombuffer(content, dtype, count, at)
        at += values.nbytes
        return values

    def text() -> bytes:
        return take(struct.unpack("<Q", take(8, np.uint8))[0], np.uint8).tobytes()

    header = json.loads(text())
    n, m, (form,) = header["states"], header["actions"], header["members"]
    for _ in range(n + m + 3):
        text()
    sizes = [2 * (n + m), n, n, m, m, n, n, 3 * n]
    _, *inputs, change_center, change_scale, _ = (take(size, np.float64) for size in sizes)
    center, gain = np.concatenate(inputs[0::2]), np.concatenate(inputs[1::2])
    layers, width = [], n + m
    for outputs in [*form["hidden"], n]:
        rows = take((width + 1) * outputs, np.float32).reshape(-1, outputs)
        layers.append((rows[1:], rows[0]) if layers else (rows[:-1], rows[-1]))
        width = outputs
    weight, bias = layers[0]
    layers[0] = gain[:, None] * weight, bias - (center * gain) @ weight
    weight, bias = layers[-1]
    layers[-1] = weight * change_scale, bias * change_scale + change_center
    return [(w.astype(np.float32), b.astype(np.float32)) for w, b in layers], form["activation"]


def knot_matrices(horizon: int, knots: int) -> tuple[np.ndarray, np.ndarray]:
    """For each phase of the moving knots: from them to the actions, and to the next phase's."""
    spacing = -(-horizon // knots)
    size = -(-horizon // spacing) + 1
    steps = [[0, *range(spacing - phase, horizon, spacing)] for phase in range(spacing)]

    def blend(to: list[int], at: list[int], rows: int) -> np.ndarray:
        matrix = np.zeros((rows, size), np.float32)
        for k, unit in enumerate(np.eye(len(at))):
            matrix[: len(to), k] = np.interp(to, at, unit)
        return matrix

    actions = [blend(list(range(horizon)), at, horizon) for at in steps]
    shifts = [blend([t + 1 for t in to], at, size) for at, to in zip(steps, [*steps[1:], steps[0]])]
    return np.stack(actions), np.stack(shifts)


class Controller:
    """Minimises the squares of the states and `effort` times those of actions in [-1, 1]."""

    def __init__(self, content, *, effort, horizon, knots, samples, iterations, precision):
        layers, activation = read_network(content)
        blends, shifts = map(jnp.asarray, knot_matrices(horizon, knots))
        shares = np.resize(NOISE_SHARES, samples // 2)[None, :, None]

        def step(carry, action):
            state, cost = carry
            x = jnp.concatenate([state, action], -1)
            for k, (weight, bias) in enumerate(layers):
                if 0 < k < len(layers) - 1:
                    x, weight = x.astype(precision), jnp.asarray(weight, precision)
                x = jnp.matmul(x, weight, preferred_element_type=jnp.float32) + bias
                x = getattr(jax.nn, activation)(x) if k < len(layers) - 1 else x
            return (state + x, cost + (state + x) ** 2), None

        def costs(state, plans, blend):
            actions = jnp.einsum("hk,kna->hna", blend, plans)
            start = jnp.broadcast_to(state, (plans.shape[1], len(state)))
            (_, squares), _ = jax.lax.scan(step, (start, jnp.zeros_like(start)), actions)
            total = squares.sum(1) + effort * (actions**2).sum((0, 2))
            return jnp.where(jnp.isfinite(total), total, jnp.inf)

        def act(carry, state):
            warm, phase, key = carry
            key, draw = jax.random.split(key)
            noises = jax.random.normal(draw, (iterations, len(warm), samples // 2, warm.shape[-1]))
            mean, best, variance = warm, warm, jnp.ones_like(warm)
            for noise in noises:
                offsets = jnp.sqrt(variance) * shares * noise
                plans = jnp.concatenate([mean + offsets, mean - offsets], 1)
                plans = jnp.concatenate([plans[:, :-2], mean, best], 1).clip(-1, 1)
                ranks = jax.lax.top_k(-costs(state, plans, blends[phase]), samples // 32)[1]
                elites = plans[:, ranks]
                variance = 0.1 * variance + 0.9 * ((elites - mean) ** 2).mean(1, keepdims=True)
                mean, best = elites.mean(1, keepdims=True), elites[:, :1]
            lines = [(best, FROM_BEST), (warm, FROM_WARM_START)]
            plans = jnp.concatenate([a + s[:, None] * (mean - a) for a, s in lines], 1).clip(-1, 1)
            winner = plans[:, jnp.argmin(costs(state, plans, blends[phase]))]
            return ((shifts[phase] @ winner)[:, None], (phase + 1) % len(blends), key), winner[0]

        actions = len(layers[0][0]) - len(layers[-1][1])
        self._carry = jnp.zeros((shifts.shape[1], 1, actions)), jnp.int32(0), jax.random.key(0)
        self._act = jax.jit(act)

    def act(self, state: np.ndarray) -> np.ndarray:
        self._carry, action = self._act(self._carry, state.astype(np.float32))
        return np.asarray(action)
