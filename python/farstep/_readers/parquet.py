"""Parquet files, which include those of LeRobot data sets."""

import functools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from numpy.typing import NDArray

from farstep._readers import Cells, Table
from farstep._readers.lazy import lazy_columns

_WIDEST_LIST = 1000  # Longer ones are images or scans.
_SAMPLED_ROWS = 100
_TICKS_PER_SECOND = {"s": 1, "ms": 10**3, "us": 10**6, "ns": 10**9}
_LISTS = pa.ListType | pa.LargeListType | pa.FixedSizeListType


def _numbers(name: str, array: Any) -> Iterator[tuple[str, NDArray[np.float64]]]:
    """The columns of numbers within one Arrow array, with NaN for null."""
    kind = array.type
    if pa.types.is_dictionary(kind):
        yield from _numbers(name, array.dictionary_decode())
    elif pa.types.is_struct(kind):
        for field, part in zip(kind, array.flatten()):
            yield from _numbers(f"{name}/{field.name}", part)
    elif isinstance(kind, _LISTS):
        lengths = pc.list_value_length(array).fill_null(0).to_numpy()
        starts, items, width = np.cumsum(lengths) - lengths, array.flatten(), lengths.max(initial=0)
        for i in range(width if width <= _WIDEST_LIST else 0):
            element = items.take(pa.array(starts + i, mask=lengths <= i))
            yield from _numbers(f"{name}[{i}]", element)
    elif pa.types.is_timestamp(kind) or pa.types.is_duration(kind):
        yield (
            name,
            dict(_numbers(name, array.cast(pa.int64())))[name] / _TICKS_PER_SECOND[kind.unit],
        )
    elif any(
        test(kind)
        for test in (
            pa.types.is_integer,
            pa.types.is_floating,
            pa.types.is_boolean,
            pa.types.is_decimal,
        )
    ):
        yield name, array.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def _read(path: Path, name: str) -> Any:
    with pq.ParquetFile(path) as file:
        return file.read([name], use_threads=False).column(name).combine_chunks()


def _read_numbers(path: Path, name: str) -> dict[str, NDArray[np.float64]]:
    return dict(_numbers(name, _read(path, name)))


def _is_text(kind: Any) -> bool:
    kind = kind.value_type if pa.types.is_dictionary(kind) else kind
    return bool(pa.types.is_string(kind) or pa.types.is_large_string(kind))


def tables(path: Path) -> Iterator[Table]:
    with pq.ParquetFile(path) as file:
        rows = file.metadata.num_rows
        sample = next(file.iter_batches(_SAMPLED_ROWS, use_threads=False), None)
    if sample is None:
        return
    columns: list[tuple[str, Cells]] = []
    for name, array in zip(sample.schema.names, sample.columns):
        if _is_text(array.type):
            columns.append((name, [text or "" for text in _read(path, name).to_pylist()]))
        else:
            names = dict(_numbers(name, array))
            columns += lazy_columns(names, functools.partial(_read_numbers, path, name))
    yield Table("", rows, columns)
