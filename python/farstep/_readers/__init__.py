"""Formats that only Python reads. Each module hands named columns to the C++ loader."""

import contextlib
import functools
import importlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from farstep._extras import extra

# Text, or a function that reads numbers. It is called only if the column is selected.
Cells: TypeAlias = list[str] | Callable[[], ArrayLike]


class Table(NamedTuple):
    topic: str
    rows: int
    columns: list[tuple[str, Cells]]


# By ending: the module and extra, and the format's name.
_FORMATS = {
    ".parquet": ("parquet", "Parquet"),
    ".ulg": ("ulog", "ULog"),
    ".bag": ("ros", "a ROS 1 bag"),
    ".db3": ("ros", "a ROS 2 bag"),
    ".mcap": ("ros", "a ROS 2 bag"),
}


def read(path: Path) -> list[Table]:
    if path.suffix.lower() not in _FORMATS:
        raise RuntimeError(f'"{path}" is compressed. Decompress it first.')
    module, description = _FORMATS[path.suffix.lower()]
    with extra(module, f'Reading "{path}"'):
        reader = importlib.import_module(f"{__name__}.{module}")

    @contextlib.contextmanager
    def naming_the_file() -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = str(error).rstrip(".") or repr(error)
            raise RuntimeError(
                f'"{path}" cannot be read as {description}: {cause}. Check that it is whole, or '
                "leave it out."
            ) from error

    @naming_the_file()
    def numbers(source: Callable[[], ArrayLike]) -> NDArray[np.float64]:
        return np.ascontiguousarray(source(), dtype=np.float64)

    with naming_the_file():
        tables: list[Table] = list(reader.tables(path))
    for table in tables:
        table.columns[:] = [
            (name, functools.partial(numbers, cells) if callable(cells) else cells)
            for name, cells in table.columns
        ]
    return tables
