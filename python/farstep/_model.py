"""A fitted model: saving, loading and forecasting."""

import functools
import pathlib
import warnings
from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from farstep import _core
from farstep._data import Source, dataset, refuse_reloading
from farstep._linearization import Linearization, shaped
from farstep._options import OptionValue, Path, documented, parse

Array: TypeAlias = NDArray[np.float64]
Propagation: TypeAlias = Literal["expectation", "ts1", "tsinf"]


@dataclass(frozen=True)
class Forecast:
    """Arrays are [steps, columns] from one step ahead, or [windows, steps, columns] for a batch."""

    states: Array
    outputs: Array
    low: Array | None
    """The 90% band's lower edge. None without bands, and NaN past the last calibrated step."""
    high: Array | None
    outside: dict[int, str]
    """For each window that goes outside the training data, a column that does."""


def _forecast(arrays: _core.Forecast, batched: bool) -> Forecast:
    which = slice(None) if batched else 0
    low, high = (None if edge is None else edge[which] for edge in (arrays.low, arrays.high))
    return Forecast(arrays.states[which], arrays.outputs[which], low, high, arrays.outside)


def _warn_outside(column: str, stacklevel: int) -> None:
    message = f'"{column}" is outside the training data, so the model may be wrong.'
    warnings.warn(message, RuntimeWarning, stacklevel=stacklevel)


@functools.lru_cache(maxsize=16)
def _predict_options(propagation: str, seed: int | None, threads: int | None) -> _core.Options:
    return parse(
        _core.Command.PREDICT, {"propagation": propagation, "seed": seed, "threads": threads}
    )


class Model:
    """A dynamics model. It is immutable, pickles, and may be shared between threads."""

    def __init__(self, core: _core.Model) -> None:
        """Models come from `farstep.fit` and `Model.load`."""
        self._core = core
        self._columns = len(core.schema.state), len(core.schema.action)

    @staticmethod
    def load(path: Path) -> "Model":
        """Reads a model file. A damaged, cut-off or newer one raises RuntimeError."""
        return Model(_core.Model.load(path))

    @staticmethod
    def from_bytes(content: bytes) -> "Model":
        """Reads the content of a model file."""
        return Model(_core.Model.from_bytes(content))

    def save(self, path: Path) -> None:
        """Replaces `path` atomically."""
        self._core.save(path)

    def to_bytes(self) -> bytes:
        """The content of the model's file."""
        return self._core.to_bytes()

    def __reduce__(self) -> tuple[object, ...]:
        return Model.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<farstep.Model: {self._core.description}>"

    @property
    def schema(self) -> _core.Schema:
        """The columns, in the order that arrays have them, and the step."""
        return self._core.schema

    @property
    def history(self) -> int:
        """The most rows before the current one that a forecast uses."""
        return self._core.history

    @property
    def horizon(self) -> int | Literal["all"]:
        """The horizon that it was fitted for."""
        return "all" if self._core.horizon == _core.ALL_STEPS else self._core.horizon

    def predict(
        self,
        past_states: ArrayLike,
        actions: ArrayLike | None = None,
        *,
        horizon: int | None = None,
        threads: int | None = None,
    ) -> Array:
        """The mean forecast of the states, [steps, states], from one step ahead.

        `past_states` is [rows, states] and ends with the current row, or is that row alone.
        `actions` is [rows - 1 + steps, actions] and starts at the first past row. Either may have
        a leading axis of windows, and then so has the result. A model without actions takes
        `horizon` instead. Inputs outside the training data give a RuntimeWarning.
        """
        past, inputs, steps, batched = self._windows(past_states, actions, horizon)
        options = _predict_options("expectation", None, threads)
        arrays = self._core.predict(past, inputs, steps, options, False)
        if outside := arrays.outside:
            _warn_outside(next(iter(outside.values())), stacklevel=3)
        return arrays.states if batched else arrays.states[0]

    def forecast(
        self,
        past_states: ArrayLike,
        actions: ArrayLike | None = None,
        *,
        horizon: int | None = None,
        propagation: Propagation = "expectation",
        seed: int | None = None,
        threads: int | None = None,
    ) -> Forecast:
        """Like `predict`, with the outputs, the bands and what is outside the training data.

        Entry j of the outputs belongs to the row of future action j, as a reward does.
        """
        past, inputs, steps, batched = self._windows(past_states, actions, horizon)
        options = _predict_options(propagation, seed, threads)
        return _forecast(self._core.predict(past, inputs, steps, options, True), batched)

    def sample(
        self,
        past_states: ArrayLike,
        actions: ArrayLike | None = None,
        *,
        samples: int,
        horizon: int | None = None,
        propagation: Literal["ts1", "tsinf"] = "tsinf",
        seed: int | None = None,
        threads: int | None = None,
    ) -> Array:
        """Random forecasts of the states, shaped as by `predict` with a leading axis of samples."""
        if samples < 1 or propagation not in ("ts1", "tsinf"):
            raise ValueError("Give 1 or more samples, and ts1 or tsinf as the propagation.")
        past, inputs, steps, batched = self._windows(past_states, actions, horizon)
        past, inputs = (np.tile(array, (samples, 1, 1)) for array in (past, inputs))
        options = _predict_options(propagation, seed, threads)
        states = self._core.predict(past, inputs, steps, options, False).states
        return states.reshape(samples, -1, *states.shape[1:]) if batched else states

    @documented(_core.Command.PREDICT)
    def forecast_episodes(self, data: Source, **options: OptionValue) -> list[Forecast]:
        """Forecasts each episode of `data` from row `start`, as `farstep predict` does.

        Later states are never read. Entry j of the outputs belongs to the row of state j.
        """
        parsed = parse(_core.Command.PREDICT, options)
        refuse_reloading(data, options)
        start = self.history if parsed.start is None else parsed.start
        logs = dataset(data, parsed, self.schema, known_rows=start + 1)
        for note in logs.notes if logs is not data else ():
            warnings.warn(note, stacklevel=2)
        return [_forecast(one, False) for one in self._core.predict_episodes(logs, start, parsed)]

    def linearize(self, state: ArrayLike, action: ArrayLike = ()) -> Linearization:
        """A, B, C and D at an operating point, with the hidden state that holding it gives."""
        point = (np.ascontiguousarray(row, dtype=np.float64).ravel() for row in (state, action))
        return self._matrices(_core.linearize(self._core, *point), ())

    def jacobians(
        self,
        past_states: ArrayLike,
        actions: ArrayLike | None = None,
        *,
        horizon: int | None = None,
    ) -> Linearization:
        """A, B, C and D for each step of `predict`'s forecast, with its leading axes."""
        past, inputs, steps, batched = self._windows(past_states, actions, horizon)
        flat = _core.jacobians(self._core, past, inputs, steps)
        return self._matrices(flat, (len(past), steps) if batched else (steps,))

    @documented(_core.Command.EXPORT)
    def export(self, out: Path, **options: OptionValue) -> list[pathlib.Path]:
        """Writes files that run without farstep into the folder `out`, and returns their paths."""
        written = _core.export(self._core, parse(_core.Command.EXPORT, options), out)
        return [pathlib.Path(path) for path in written]

    def _matrices(self, flat: _core.Linearization, points: tuple[int, ...]) -> Linearization:
        if outside := [index for index in flat.outside if index is not None]:
            _warn_outside(_core.input_name(self.schema, outside[0]), stacklevel=4)
        return shaped(flat, points, self._columns[1])

    def _windows(
        self, past_states: ArrayLike, actions: ArrayLike | None, horizon: int | None
    ) -> tuple[Array, Array, int, bool]:
        """Both arrays as [windows, rows, columns], the steps ahead, and whether it is a batch."""
        past = np.asarray(past_states, dtype=np.float64)
        rows = past.shape[-2] if past.ndim > 1 else 1
        if actions is None:
            if self._columns[1] > 0 or horizon is None:
                raise ValueError("Give actions, or for a model that has none, horizon.")
            actions = np.empty((rows - 1 + horizon, 0))
        inputs = np.asarray(actions, dtype=np.float64)
        batched = 3 in (past.ndim, inputs.ndim)
        past = self._shaped("past_states", past, self._columns[0])
        inputs = self._shaped("actions", inputs, self._columns[1])

        available = inputs.shape[1] - (rows - 1)
        steps = available if horizon is None else horizon
        if not 1 <= steps <= available:
            raise ValueError(
                f"actions has {inputs.shape[1]} rows, and past_states {rows}. A forecast needs "
                f"{rows - 1} past actions and then one for each step ahead, from 1 step up."
            )
        inputs = inputs[:, : rows - 1 + steps]
        if len(past) != len(inputs):
            if 1 not in (len(past), len(inputs)):
                raise ValueError(
                    f"past_states has {len(past)} windows and actions {len(inputs)}. Give the "
                    "same number, or one for all."
                )
            past, inputs = (
                np.repeat(array, len(other), axis=0) if len(array) == 1 else array
                for array, other in ((past, inputs), (inputs, past))
            )
        return np.ascontiguousarray(past), np.ascontiguousarray(inputs), steps, batched

    @staticmethod
    def _shaped(name: str, array: Array, columns: int) -> Array:
        if name == "actions" and array.ndim == 1 and columns == 1:
            array = array[:, None]
        if not 1 <= array.ndim <= 3 or array.shape[-1] != columns:
            raise ValueError(
                f"{name} has shape {array.shape}. Give [rows, {columns}] or "
                f"[windows, rows, {columns}]."
            )
        return array[(None,) * (3 - array.ndim)]
