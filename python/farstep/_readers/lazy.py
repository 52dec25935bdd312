"""Columns that are read together, when the first of them is needed."""

import functools
from collections.abc import Callable, Iterable, Mapping

from numpy.typing import ArrayLike

from farstep._readers import Cells


def lazy_columns(
    names: Iterable[str], read: Callable[[], Mapping[str, ArrayLike]]
) -> list[tuple[str, Cells]]:
    read_once = functools.cache(read)

    def column(name: str) -> ArrayLike:
        return read_once()[name]

    return [(name, functools.partial(column, name)) for name in names]
