"""A learned model as a Gymnasium environment, single or vectorised."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from farstep import _core
from farstep._data import Source, dataset
from farstep._extras import extra
from farstep._model import Array, Model, Propagation
from farstep._options import parse

with extra("gym", "A Gymnasium environment"):
    import gymnasium
    from gymnasium.vector.utils import batch_space

__all__ = ["ModelEnv", "ModelVectorEnv"]

Flags: TypeAlias = NDArray[np.bool_]
Rule: TypeAlias = Callable[[Array, Array, Array], ArrayLike]


class ModelVectorEnv(gymnasium.vector.VectorEnv[Array, Array, NDArray[Any]]):
    """Episodes imagined by `model`. One that has ended restarts on the next step.

    Each starts from rows of `starts`, which is anything that `farstep.load` takes: where a log
    begins, or with `start_anywhere` at any row. `reward` is the name of one of the model's outputs,
    or like `terminated` a function of (states, actions, next states), each with a row for each
    episode. Episodes are truncated after `max_steps`, by default the model's horizon, or when the
    model diverges. Actions are held to `action_bounds`, by default the training data's range.
    """

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        model: Model,
        starts: Source,
        num_envs: int,
        *,
        reward: str | Rule = "reward",
        terminated: Rule | None = None,
        max_steps: int | None = None,
        action_bounds: tuple[ArrayLike, ArrayLike] | None = None,
        propagation: Propagation = "expectation",
        start_anywhere: bool = False,
    ) -> None:
        schema = model.schema
        if isinstance(reward, str) and reward not in schema.output:
            raise ValueError(
                f'The model has no output "{reward}". Give reward= one of {schema.output}, or a '
                "function of (states, actions, next states)."
            )
        if max_steps is None and model.horizon != "all":
            max_steps = model.horizon
        if num_envs < 1 or (max_steps is not None and max_steps < 1):
            raise ValueError(f"num_envs is {num_envs} and max_steps {max_steps}. Give 1 or more.")
        options = parse(_core.Command.PREDICT, {"propagation": propagation})
        logs = dataset(starts, options, schema)
        self._episodes = _core.ModelEpisodes(model._core, logs, num_envs, options, start_anywhere)
        self._reward = schema.output.index(reward) if isinstance(reward, str) else reward
        self._terminated = terminated
        self._max_steps = max_steps or np.inf
        self._steps = np.zeros(num_envs, np.int64)
        self._ended = np.zeros(num_envs, np.bool_)
        self._states: Array | None = None

        self.num_envs = num_envs
        bounds = action_bounds or (self._episodes.action_low(), self._episodes.action_high())
        self._low, self._high = (np.full(len(schema.action), edge, np.float64) for edge in bounds)
        self.single_action_space = gymnasium.spaces.Box(self._low, self._high, dtype=np.float64)
        self.single_observation_space = gymnasium.spaces.Box(
            -np.inf, np.inf, (len(schema.state),), np.float64
        )
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """Restarts every episode, or those of options["reset_mask"]."""
        super().reset(seed=seed)
        everything = np.ones(self.num_envs, np.bool_)
        self._restart(np.asarray((options or {}).get("reset_mask", everything), np.bool_))
        self._states = self._rows(self._episodes.states())
        return self._states.copy(), {}

    def step(self, actions: ArrayLike) -> tuple[Array, Array, Flags, Flags, dict[str, Any]]:
        """A diverged episode keeps its last state, gets no reward, and has info["diverged"]."""
        if self._states is None:
            raise gymnasium.error.ResetNeeded("Call reset before step.")
        taken = np.asarray(actions, dtype=np.float64)
        if taken.shape != self.action_space.shape:
            raise ValueError(
                f"The actions have shape {taken.shape}. Give {self.action_space.shape}."
            )
        taken = np.ascontiguousarray(taken.clip(self._low, self._high))
        self._episodes.step(taken)
        self._steps += 1
        running = ~self._ended
        outputs = self._rows(self._episodes.outputs())
        self._restart(~running)

        states = self._rows(self._episodes.states())
        diverged = ~np.isfinite(np.hstack([states, outputs])).all(axis=1) & running
        states[diverged] = self._states[diverged]
        counted = running & ~diverged
        transition = self._states, taken, states
        if isinstance(self._reward, int):
            rewards = outputs[:, self._reward]
        else:
            rewards = self._apply("reward", self._reward, transition)
        terminated = np.zeros_like(running)
        if self._terminated:
            terminated = counted & (self._apply("terminated", self._terminated, transition) != 0)
        truncated = diverged | (self._steps >= self._max_steps)
        self._ended = terminated | truncated
        self._states = states
        info = {"diverged": diverged, "_diverged": diverged.copy()} if diverged.any() else {}
        return states.copy(), np.where(counted, rewards, 0.0), terminated, truncated, info

    def _restart(self, which: Flags) -> None:
        for episode in np.flatnonzero(which):
            self._episodes.reset(int(episode), int(self.np_random.integers(2**63)))
        self._steps[which] = 0
        self._ended[which] = False

    def _rows(self, flat: Array) -> Array:
        return flat.reshape(self.num_envs, flat.size // self.num_envs)

    def _apply(self, name: str, rule: Rule, transition: tuple[Array, Array, Array]) -> Array:
        values = np.asarray(rule(*transition), dtype=np.float64)
        if values.shape != (self.num_envs,):
            raise ValueError(f"{name} gave shape {values.shape}. Give one value for each row.")
        return values


class ModelEnv(gymnasium.Env[Array, Array]):
    """One episode at a time. The keywords are those of `ModelVectorEnv`."""

    def __init__(self, model: Model, starts: Source, **keywords: Any) -> None:
        self._vector = ModelVectorEnv(model, starts, 1, **keywords)
        self.action_space = self._vector.single_action_space
        self.observation_space = self._vector.single_observation_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        self._vector.np_random = self.np_random
        return self._vector.reset()[0][0], {}

    def step(self, action: ArrayLike) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        self._vector._ended[:] = False
        states, rewards, terminated, truncated, info = self._vector.step(
            np.reshape(action, (1, -1))
        )
        diverged = {"diverged": True} if info else {}
        return states[0], float(rewards[0]), bool(terminated[0]), bool(truncated[0]), diverged
