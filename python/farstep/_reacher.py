"""The arm behind the system "reacher". Importing this registers farstep/Reacher-v0."""

from importlib import resources
from typing import Any

import numpy as np

from farstep._extras import extra
from farstep._model import Array

with extra("mujoco", "The reacher"):
    import gymnasium
    import mujoco  # type: ignore[import-untyped]


class ReacherEnv(gymnasium.Env[Array, Array]):
    """Observes 5 angles, their rates, the goal and the tip's offset from it.

    The reward is minus the tip's distance from the goal. It has MujocoEnv's `model`, `data`,
    `frame_skip` and `set_state`, without the cost of the contact forces that MujocoEnv computes.
    """

    def __init__(self) -> None:
        text = resources.files("farstep").joinpath("_reacher.xml").read_text()
        self.model = mujoco.MjModel.from_xml_string(text)
        self.data = mujoco.MjData(self.model)
        self.frame_skip = 4
        self.action_space = gymnasium.spaces.Box(-1, 1, (5,), np.float64)
        self.observation_space = gymnasium.spaces.Box(-np.inf, np.inf, (16,), np.float64)

    @property
    def dt(self) -> float:
        return float(self.frame_skip * self.model.opt.timestep)

    def set_state(self, angles: Array, rates: Array) -> None:
        self.data.qpos, self.data.qvel = angles, rates

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed, options=options)
        mujoco.mj_resetData(self.model, self.data)
        self.set_state(*self.np_random.uniform(-0.01, 0.01, (2, 5)))
        self._goal = self.np_random.uniform(-0.5, 0.5, 3)
        return self._observe(), {}

    def step(self, action: Array) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        self.data.ctrl = action
        mujoco.mj_step(self.model, self.data, self.frame_skip)
        observation = self._observe()
        return observation, -float(np.linalg.norm(observation[-3:])), False, False, {}

    def _observe(self) -> Array:
        data = self.data
        mujoco.mj_kinematics(self.model, data)
        return np.concatenate([data.qpos, data.qvel, self._goal, data.site_xpos[0] - self._goal])


gymnasium.register("farstep/Reacher-v0", f"{__name__}:ReacherEnv", max_episode_steps=1000)
