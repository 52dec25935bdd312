"""A Gymnasium environment, in the form that the C++ System interface calls."""

import contextlib
import sys
import weakref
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


def _make(name: str) -> gymnasium.Env[Any, Any]:
    try:
        # Standard output may be carrying a result.
        with contextlib.redirect_stdout(sys.stderr):
            return gymnasium.make(name)
    except gymnasium.error.DependencyNotInstalled:
        raise
    except (gymnasium.error.Error, ImportError) as error:
        raise ValueError(f'Gymnasium cannot make "{name}": {error}') from error


class GymSystem:
    """Closes the environment only if it made it. Observations and actions are flattened."""

    def __init__(self, env: str | gymnasium.Env[Any, Any]) -> None:
        if isinstance(env, str):
            env = _make(env)
            weakref.finalize(self, env.close)
        elif not isinstance(env, gymnasium.Env):
            raise TypeError(
                f"Cannot simulate a {type(env).__name__}. Give a name or a gymnasium.Env."
            )
        self._env = env
        self.name = f"gym:{env.spec.id}" if env.spec else type(env.unwrapped).__name__
        self._actions = _box(self.name, "action", env.action_space)
        observations = _box(self.name, "observation", env.observation_space)
        self.state = [f"obs[{i}]" for i in range(observations.low.size)]
        self.action = [f"action[{i}]" for i in range(self._actions.low.size)]
        self.action_low = self._actions.low.ravel().tolist()
        self.action_high = self._actions.high.ravel().tolist()
        step = getattr(env.unwrapped, "dt", None)
        self.step_seconds = float(step) if step else None

    def reset(self, seed: int) -> Array:
        return self._flat(self._env.reset(seed=seed)[0])

    def step(self, action: Array) -> tuple[Array, float, bool, bool]:
        shaped = action.reshape(self._actions.shape).astype(self._actions.dtype)
        observation, reward, terminated, truncated, _ = self._env.step(shaped)
        return self._flat(observation), float(reward), bool(terminated), bool(truncated)

    def _flat(self, observation: Any) -> Array:
        flat = np.ascontiguousarray(observation, dtype=np.float64).ravel()
        if flat.size != len(self.state):
            raise RuntimeError(
                f'"{self.name}" gave {flat.size} observations, but its space has {len(self.state)}.'
            )
        return flat
