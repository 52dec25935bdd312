"""Logs of a built-in system or a Gymnasium environment."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from farstep import _core
from farstep._model import Array
from farstep._options import OptionValue, documented, parse

if TYPE_CHECKING:
    import gymnasium


@documented(_core.Command.SIMULATE)
def simulate(
    system: "str | gymnasium.Env[Any, Any]",
    *,
    policy: Callable[[Array], ArrayLike] | None = None,
    **options: OptionValue,
) -> _core.Dataset:
    """Runs "pendulum", "gym:ID" or an environment with box spaces, and returns its logs.

    `policy` gives the action for a state. Without it, actions are random.
    """
    parsed = parse(_core.Command.SIMULATE, options)

    def act(state: Array, size: int) -> Array:
        assert policy is not None
        action = np.ascontiguousarray(policy(state), dtype=np.float64).ravel()
        if action.size != size:
            raise ValueError(f"The policy gave {action.size} actions. The system takes {size}.")
        return action

    if isinstance(system, str):
        return _core.simulate(system, parsed, policy and act)
    from farstep._gym_system import GymSystem

    return _core.simulate(GymSystem(system), parsed, policy and act)
