"""A trained policy: saving, loading, running and exporting."""

import pathlib

import numpy as np
from numpy.typing import ArrayLike

from farstep import _core
from farstep._model import Array, Model
from farstep._options import OptionValue, Path, documented, parse


class Policy:
    """Chooses actions row by row. It holds the state of its filter, so it belongs to one thread.

    `copy.copy` and pickling give the same policy, reset and without exploration.
    """

    def __init__(self, core: _core.Policy) -> None:
        """Policies come from `farstep.train_policy` and `Policy.load`."""
        self._core = core
        self._runner = _core.PolicyRunner(core, None)

    @staticmethod
    def load(path: Path) -> "Policy":
        """Reads a policy file. A damaged, cut-off or newer one raises RuntimeError."""
        return Policy(_core.Policy.load(path))

    @staticmethod
    def from_bytes(content: bytes) -> "Policy":
        """Reads the content of a policy file."""
        return Policy(_core.Policy.from_bytes(content))

    def save(self, path: Path) -> None:
        """Replaces `path` atomically."""
        self._core.save(path)

    def to_bytes(self) -> bytes:
        """The content of the policy's file."""
        return self._core.to_bytes()

    def __reduce__(self) -> tuple[object, ...]:
        return Policy.from_bytes, (self.to_bytes(),)

    def __repr__(self) -> str:
        return f"<farstep.Policy: {self._core.description}>"

    @property
    def schema(self) -> _core.Schema:
        """The columns, in the order that arrays have them, and the step."""
        return self._core.schema

    @property
    def bounds(self) -> tuple[Array, Array]:
        """The lowest and the highest value of each action."""
        return self._core.action_low(), self._core.action_high()

    @property
    def filter(self) -> Model | None:
        """The model through whose filter it sees the state, if any."""
        core = self._core.filter()
        return None if core is None else Model(core)

    def reset(self, *, explore: int | None = None) -> None:
        """Starts an episode. With a seed as `explore`, its actions are drawn as in training."""
        if explore is not None and explore < 0:
            raise ValueError(f"explore is {explore}. Give a seed that is not negative.")
        self._runner = _core.PolicyRunner(self._core, explore)

    def act(self, state: ArrayLike, *, applied: ArrayLike | None = None) -> Array:
        """The action for the state measured now.

        `applied` is what the system was given in place of the last action, if that differed.
        """
        if applied is not None:
            self._runner.override(_row("applied", applied))
        return self._runner.act(_row("state", state))

    @property
    def state(self) -> Array:
        """What the last action was chosen for: the filtered state, or else the measured one."""
        return self._runner.state()

    @documented(_core.Command.EXPORT)
    def export(self, out: Path, **options: OptionValue) -> list[pathlib.Path]:
        """Writes files that run without farstep into the folder `out`, and returns their paths."""
        written = self._core.export(parse(_core.Command.EXPORT, options), out)
        return [pathlib.Path(path) for path in written]


def _row(name: str, values: ArrayLike) -> Array:
    row = np.ascontiguousarray(values, np.float64)
    if row.ndim != 1:
        raise ValueError(f"{name} has shape {row.shape}. Give one row.")
    return row
