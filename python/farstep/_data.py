"""Handing files, arrays and data frames to the loader."""

import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from farstep import _core
from farstep._options import OptionValue, Path, documented, parse


class Frame(Protocol):
    """A pandas or Polars data frame."""

    @property
    def columns(self) -> Any: ...

    def __getitem__(self, name: Any, /) -> Any: ...


Table: TypeAlias = Frame | Mapping[str, ArrayLike]
Source: TypeAlias = _core.Dataset | Path | Sequence[Path] | Table | Sequence[Table]
Cells: TypeAlias = NDArray[np.float64] | list[str]


def _cells(column: NDArray[Any]) -> Cells:
    if column.dtype.kind == "m":
        column = column / np.timedelta64(1, "s")
    if column.dtype.kind in "biuf":
        return np.ascontiguousarray(column, dtype=np.float64)
    texts = ("" if cell is None else str(cell) for cell in column)
    return ["" if text in ("<NA>", "NaT") else text for text in texts]


def _columns(arrays: Mapping[str, NDArray[Any]]) -> Iterator[tuple[str, Cells]]:
    for name, array in arrays.items():
        if array.ndim == 1:
            yield name, _cells(array)
        elif array.ndim == 2:
            yield from ((f"{name}[{i}]", _cells(column)) for i, column in enumerate(array.T))
        else:
            raise ValueError(
                f'"{name}" has shape {array.shape}. Give [rows], [rows, columns] or '
                "[episodes, rows, columns]."
            )


def _split_episodes(table: Any) -> list[dict[str, NDArray[Any]]]:
    if not isinstance(table, Mapping) and not hasattr(table, "columns"):
        raise TypeError(
            f"Cannot load a {type(table).__name__}. Give paths, data frames or mappings of "
            'arrays, such as {"state": states, "action": actions}.'
        )
    names = table if isinstance(table, Mapping) else table.columns
    arrays = {str(name): np.asarray(table[name]) for name in names}
    if all(array.ndim != 3 for array in arrays.values()):
        return [arrays]
    if len({array.shape[:1] for array in arrays.values()}) > 1:
        shapes = {name: array.shape for name, array in arrays.items()}
        raise ValueError(f"The arrays have shapes {shapes}. Give each the same number of episodes.")
    return [dict(zip(arrays, episode)) for episode in zip(*arrays.values())]


def dataset(
    source: Source,
    options: _core.Options,
    schema: _core.Schema | None = None,
    known_rows: int | None = None,
) -> _core.Dataset:
    """Loads `source` unless it is loaded, with the columns of `schema` if there is one."""
    if isinstance(source, _core.Dataset):
        return source
    items: Any = source
    several = isinstance(source, Iterator | Sequence) and not isinstance(source, str)
    items = list(items) if several else [source]
    if all(isinstance(item, str | os.PathLike) for item in items):
        return _core.load_paths([os.fspath(item) for item in items], options, schema, known_rows)
    episodes = (arrays for item in items for arrays in _split_episodes(item))
    tables = [(f"table {i}", list(_columns(arrays))) for i, arrays in enumerate(episodes)]
    return _core.load_tables(tables, options, schema, known_rows)


def refuse_reloading(source: Source, keywords: Mapping[str, object]) -> None:
    """Options that choose columns would have no effect on a Dataset."""
    for option in _core.options_of(_core.Command.LOAD):
        if isinstance(source, _core.Dataset) and keywords.get(option.name) is not None:
            raise ValueError(f"The data are already loaded. Give {option.name} to farstep.load.")


@documented(_core.Command.LOAD)
def load(source: Source, **options: OptionValue) -> _core.Dataset:
    """Reads logs: files, folders and globs, or data frames and mappings from names to arrays.

    An array is [rows], [rows, columns] or [episodes, rows, columns], and its name selects all its
    columns. Each table in a list stands for one file.
    """
    refuse_reloading(source, options)
    return dataset(source, parse(_core.Command.LOAD, options))
