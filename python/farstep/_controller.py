"""Model predictive control, for a loop of your own."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from farstep import _core
from farstep._evaluate import core_model
from farstep._model import Array, Model
from farstep._options import OptionValue, Path, parse

_BY_ACTION = ("action_low", "action_high", "action_rate", "fallback")
_NO_ACTION = np.empty(0)


@dataclass(frozen=True)
class Plans:
    """Forecasts to be costed, as [forecasts, steps, columns]. `plans["name"]` is one column."""

    states: Array
    """After each action. Angles run on from the observation, and do not wrap."""
    actions: Array
    outputs: Array
    schema: _core.Schema

    def __getitem__(self, column: str) -> Array:
        schema = self.schema
        roles = [(schema.state, self.states), (schema.action, self.actions)]
        roles.append((schema.output[: self.outputs.shape[-1]], self.outputs))
        for names, values in roles:
            if column in names:
                return values[..., names.index(column)]
        raise KeyError(f'There is no column "{column}". Choose from {[n for n, _ in roles]}.')


CostFunction: TypeAlias = Callable[[Plans], ArrayLike]


class BatchedCost:
    """Calls a cost function with the planner's arrays, which are [steps, columns, forecasts]."""

    schema: _core.Schema

    def __init__(self, function: CostFunction) -> None:
        if not callable(function):
            raise TypeError(f"cost is {function!r}. Give a function of the plans.")
        self._function = function

    def __call__(self, *arrays: Array) -> Array:
        states, actions, outputs = (array.transpose(2, 0, 1) for array in arrays)
        plans = Plans(states, actions, outputs, self.schema)
        costs = np.asarray(self._function(plans), dtype=np.float64)
        if costs.shape not in (states.shape[:1], states.shape[:2]):
            raise ValueError(
                f"The cost function gave shape {costs.shape}. Give {states.shape[:1]}, or "
                f"{states.shape[:2]} for a cost at each step."
            )
        return np.ascontiguousarray(costs.sum(axis=1) if costs.ndim == 2 else costs)


@dataclass(frozen=True)
class Decision:
    """What lay behind the last action."""

    status: Literal["planned", "cut_short", "bad_observation", "failed"]
    """With the last two, the action was the fallback."""
    cost: float
    plans: int
    """How many were tried."""
    outside: str | None
    """A column in which the plan leaves the training data."""
    plan: Array
    """[horizon, actions]. It has no rows after a fallback."""
    forecast: Array
    """[horizon, states], after each action of the plan."""


def _row(values: ArrayLike) -> Array:
    return np.ascontiguousarray(values, dtype=np.float64)


def series(column: str, values: ArrayLike) -> Array:
    row = _row(values)
    if row.ndim != 1:
        raise ValueError(f'"{column}" has shape {row.shape}. Give a number, or one for each step.')
    return row


def _by_action(option: str, value: OptionValue, schema: _core.Schema) -> OptionValue:
    if isinstance(value, Mapping) or np.ndim(np.asarray(value)) == 0:
        return value
    names = [name for name in schema.action if name not in schema.disturbance]
    numbers = np.asarray(value, dtype=np.float64).ravel().tolist()
    if len(numbers) != len(names):
        raise ValueError(f"{option} has {len(numbers)} values. Give one for each of {names}.")
    return dict(zip(names, numbers))


class Controller:
    """Plans with a model at each step. It belongs to one thread.

        controller = farstep.Controller(model, target={"x": 1.0}, weight={"u": 0.01})
        action = controller.act(observation)

    It takes the options of `farstep.control` that shape the cost, the actions and the planner.
    Those of the actions may be numbers, mappings or arrays. `threads` is 1 by default.
    """

    def __init__(
        self,
        model: Model | Path | None = None,
        *,
        system: str | None = None,
        cost: CostFunction | None = None,
        **options: OptionValue,
    ) -> None:
        """`cost` takes `Plans`, and gives a cost for each forecast or for each of its steps.

        `system` names a built-in one. With a model, its return is added to what is sought. Without
        one, plans use its true equations, and seek its return unless there is another cost.
        """
        core = None if model is None else core_model(model)
        keywords: dict[str, OptionValue] = {"threads": 1}
        keywords |= {name: value for name, value in options.items() if value is not None}
        for option in _BY_ACTION:
            if core is not None and option in keywords:
                keywords[option] = _by_action(option, keywords[option], core.schema)
        parsed = parse(_core.Command.CONTROL, {**keywords, "system": system})
        if foreign := sorted(set(keywords) - set(_core.controller_option_names())):
            raise ValueError(f'"{foreign[0]}" is an option of farstep.control only.')
        other_cost = cost is not None or bool({"target", "weight"} & set(keywords))
        self._cost = None if cost is None else BatchedCost(cost)
        self._core = _core.Controller(core, parsed, core is not None or not other_cost, self._cost)
        if self._cost:
            self._cost.schema = self.schema

    @property
    def schema(self) -> _core.Schema:
        """An observation has its states, in order."""
        return self._core.schema()

    @property
    def actions(self) -> list[str]:
        """The names of the actions that it chooses: the schema's, less the disturbances."""
        return self._core.actions()

    def act(
        self,
        observation: ArrayLike,
        *,
        target: Mapping[str, ArrayLike] | None = None,
        disturbance: Mapping[str, ArrayLike] | None = None,
        applied: ArrayLike | None = None,
    ) -> Array:
        """Takes the state measured now, and gives the command. Call it once for each step.

        A target or a disturbance is a number, or a series from now on whose last value is held.
        Each stays in force until it is given again. `applied` is the action that led here, if it
        was not the one commanded.
        """
        for column, values in (target or {}).items():
            self._core.set_target(column, series(column, values))
        for column, values in (disturbance or {}).items():
            self._core.set_disturbance(column, series(column, values))
        last = _NO_ACTION if applied is None else _row(applied).ravel()
        return self._core.act(_row(observation).ravel(), last)

    @property
    def decision(self) -> Decision:
        """The status, the plan and the forecast of the last `act`."""
        return Decision(**self._core.decision())

    def reset(self) -> None:
        """Forgets the estimate, the plan and the commands in flight, as between episodes."""
        self._core.reset()
