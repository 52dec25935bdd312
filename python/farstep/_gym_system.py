"""A Gymnasium environment, in the form that the C++ System interface calls."""

import contextlib
import json
import math
import sys
import weakref
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from farstep._extras import extra
from farstep._model import Array

with extra("gym", "A Gymnasium environment"):
    import gymnasium


def _box(name: str, role: str, space: gymnasium.Space[Any]) -> gymnasium.spaces.Box:
    if not isinstance(space, gymnasium.spaces.Box):
        raise ValueError(f'The {role} space of "{name}" is {space}. Choose a system with a Box.')
    return space


def _typed(text: str) -> object:
    try:
        return json.loads(text.lower())
    except ValueError:
        return text


def _make(name: str, keywords: Mapping[str, Any]) -> gymnasium.Env[Any, Any]:
    try:
        # Standard output may be carrying a result.
        with contextlib.redirect_stdout(sys.stderr):
            return gymnasium.make(name, **keywords)
    except gymnasium.error.DependencyNotInstalled:
        raise
    except (gymnasium.error.Error, ImportError, TypeError) as error:
        raise ValueError(f'Gymnasium cannot make "{name}": {error}') from error


def _step_seconds(env: gymnasium.Env[Any, Any]) -> float | None:
    step = getattr(env.unwrapped, "dt", None)
    return float(step) if step else None


def _time_limit(env: gymnasium.Env[Any, Any]) -> int | None:
    return env.spec.max_episode_steps if env.spec else None


def _make_at_rate(
    name: str, keywords: Mapping[str, Any], rate: float | None
) -> tuple[gymnasium.Env[Any, Any], float]:
    """Also returns its step over the usual one.

    The caller holds each action for a whole number of steps. Where that cannot give the rate,
    a MuJoCo environment takes another number of physics steps in each of its own.
    """
    env = _make(name, keywords)
    step, limit = _step_seconds(env), _time_limit(env)
    if not rate or not step or not 1e-3 <= rate * step <= 1e3:
        return env, 1
    ratio = 1 / (rate * step)
    if limit:
        holds = round(ratio) if math.isclose(round(ratio), ratio, rel_tol=1e-3) else 1
        env.close()
        env = _make(name, {**keywords, "max_episode_steps": max(round(limit / ratio), 1) * holds})
    core: Any = env.unwrapped
    if math.isclose(round(ratio), ratio, rel_tol=1e-3) or not hasattr(core, "set_state"):
        return env, 1
    frames = max(round(ratio * core.frame_skip), 1)
    if not math.isclose(frames, ratio * core.frame_skip, rel_tol=1e-3):
        physics = core.frame_skip / step
        raise ValueError(
            f'sample_rate is {rate:g}, but the physics of "{name}" steps at {physics:g} Hz. '
            f"Give that divided by a whole number, such as {physics / frames:g}."
        )
    core.frame_skip = frames
    return env, ratio


class GymSystem:
    """Closes the environment only if it made it. Observations and actions are flattened."""

    def __init__(
        self,
        env: str | gymnasium.Env[Any, Any],
        parameters: Mapping[str, str] | None = None,
        sample_rate: float | None = None,
        process_noise: Sequence[float] = (),
        uniform_noise: bool = False,
    ) -> None:
        self._stretch = 1.0
        if isinstance(env, str):
            keywords = {name: _typed(text) for name, text in (parameters or {}).items()}
            env, self._stretch = _make_at_rate(env, keywords, sample_rate)
            weakref.finalize(self, env.close)
        elif not isinstance(env, gymnasium.Env):
            raise TypeError(
                f"Cannot simulate a {type(env).__name__}. Give a name or a gymnasium.Env."
            )
        elif parameters:
            raise ValueError("This environment is already made. Give it parameters when making it.")
        self._env = env
        self.name = f"gym:{env.spec.id}" if env.spec else type(env.unwrapped).__name__
        self._actions = _box(self.name, "action", env.action_space)
        observations = _box(self.name, "observation", env.observation_space)
        self.state = [f"obs[{i}]" for i in range(observations.low.size)]
        self.action = [f"action[{i}]" for i in range(self._actions.low.size)]
        self.action_low = self._actions.low.ravel().tolist()
        self.action_high = self._actions.high.ravel().tolist()
        self.step_seconds = _step_seconds(env)
        self.episode_steps = _time_limit(env) or 1000
        self._noise = np.multiply(process_noise, math.sqrt(self._stretch))
        self._uniform_noise = uniform_noise
        if self._noise.any():
            self.reset(0)
            self._disturb()

    def reset(self, seed: int) -> Array:
        if self._noise.any():
            self._random = np.random.default_rng([seed, 1])
        return self._flat(self._env.reset(seed=seed)[0])

    def step(self, action: Array) -> tuple[Array, float, bool, bool]:
        if self._noise.any():
            self._disturb()
        shaped = action.reshape(self._actions.shape).astype(self._actions.dtype)
        observation, reward, terminated, truncated, _ = self._env.step(shaped)
        earned = float(reward) * self._stretch
        return self._flat(observation), earned, bool(terminated), bool(truncated)

    def _disturb(self) -> None:
        core: Any = self._env.unwrapped
        if hasattr(core, "set_state"):
            moved = self._noisy(np.concatenate([core.data.qpos, core.data.qvel]))
            core.set_state(*np.split(moved, [core.model.nq]))
        elif getattr(core, "state", None) is not None:
            core.state = self._noisy(np.asarray(core.state, dtype=np.float64))
        else:
            raise ValueError(
                f'The state of "{self.name}" is out of reach, so it takes no process noise. '
                "Use dither or sensor noise."
            )

    def _noisy(self, state: Array) -> Array:
        if self._noise.size not in (1, state.size):
            raise ValueError(
                f"process_noise has {self._noise.size} values. Give one, or one for each of the "
                f'{state.size} inner states of "{self.name}".'
            )
        draw = self._random.uniform if self._uniform_noise else self._random.normal
        moved: Array = state + self._noise * draw(-1 if self._uniform_noise else 0, 1, state.shape)
        return moved

    def _flat(self, observation: Any) -> Array:
        flat = np.ascontiguousarray(observation, dtype=np.float64).ravel()
        if flat.size != len(self.state):
            raise RuntimeError(
                f'"{self.name}" gave {flat.size} observations, but its space has {len(self.state)}.'
            )
        return flat
