"""Running a model row by row, as in a control loop."""

import numpy as np
from numpy.typing import ArrayLike

from farstep import _core
from farstep._model import Array, Model


class Tracker:
    """Holds a model's estimate of the state, hidden part included. It belongs to one thread."""

    def __init__(self, model: Model) -> None:
        self._core = _core.Tracker(model._core)
        # Copying a view is several times as fast as making an array in C++.
        self._state = self._core.state()

    def reset(self) -> None:
        """Forgets all rows seen."""
        self._core.reset()

    def observe(self, state: ArrayLike) -> Array:
        """Corrects the estimate with the state measured now, and returns it. Once per step."""
        self._core.observe(np.ascontiguousarray(state, np.float64))
        return self._state.copy()

    def step(self, action: ArrayLike = ()) -> Array:
        """Moves the estimate one row ahead, and returns it. Steps in a row are a forecast."""
        self._core.step(np.ascontiguousarray(action, np.float64))
        return self._state.copy()

    @property
    def state(self) -> Array:
        """The estimate of the logged states."""
        return self._state.copy()

    @property
    def outputs(self) -> Array:
        """The outputs under the last step's action."""
        return self._core.outputs().copy()
