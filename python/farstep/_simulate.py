"""Logs of a built-in system or a Gymnasium environment."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from farstep import _core
from farstep._model import Array
from farstep._options import OptionValue, Path, documented, parse
from farstep._policy import Policy

if TYPE_CHECKING:
    import gymnasium


def checked(policy: Callable[[Array], ArrayLike] | None) -> Callable[[Array, int], Array] | None:
    """The policy as the core calls it, with the number of actions that it must give."""
    if policy is None:
        return None

    def act(state: Array, size: int) -> Array:
        action = np.ascontiguousarray(policy(state), dtype=np.float64).ravel()
        if action.size != size:
            raise ValueError(f"The policy gave {action.size} actions. The system takes {size}.")
        return action

    return act


@documented(_core.Command.SIMULATE)
def simulate(
    system: "str | gymnasium.Env[Any, Any]",
    *,
    policy: Policy | Path | Callable[[Array], ArrayLike] | None = None,
    **options: OptionValue,
) -> _core.Dataset:
    """Runs a built-in system, "gym:ID" or an environment with box spaces, and returns its logs.

    `policy` is a Policy, its file, or a function that gives the action for a state. Without it, the
    system's own controller acts, or actions are random. `farstep simulate list` describes the
    systems and their parameters.
    """
    parsed = parse(_core.Command.SIMULATE, options)
    if policy is None or callable(policy):
        return _core.simulate(system, parsed, checked(policy), None)
    saved = policy if isinstance(policy, Policy) else Policy.load(policy)
    return _core.simulate(system, parsed, None, saved._core)
