"""A model's Jacobians as arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from farstep import _core


@dataclass(frozen=True)
class Linearization:
    """dx' = A dx + B du and dy = C dx + D du, where y is the logged state and then the outputs.

    A quaternion changes by a body-frame rotation vector.
    """

    A: NDArray[np.float64]
    B: NDArray[np.float64]
    C: NDArray[np.float64]
    D: NDArray[np.float64]
    drift: NDArray[np.float64]
    """How far one step moves the point itself. It is 0 at an equilibrium."""
    coordinates: list[str]
    """The names of dx: logged states, then hidden ones."""
    measurements: list[str]
    """The names of dy."""


def shaped(flat: _core.Linearization, points: tuple[int, ...], actions: int) -> Linearization:
    """`points` is the shape of the leading axes."""
    order, measured = len(flat.coordinates), len(flat.measurements)
    return Linearization(
        flat.a.reshape(*points, order, order),
        flat.b.reshape(*points, order, actions),
        flat.c.reshape(*points, measured, order),
        flat.d.reshape(*points, measured, actions),
        flat.drift.reshape(*points, order),
        flat.coordinates,
        flat.measurements,
    )
