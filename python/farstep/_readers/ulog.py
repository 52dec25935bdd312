"""PX4's ULog files, with topics and columns named as by ulog2csv."""

import contextlib
import functools
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from numpy.typing import ArrayLike
from pyulog import ULog

from farstep._readers import Table
from farstep._readers.lazy import lazy_columns


def _parse(path: Path, topics: list[str] | None = None) -> Any:
    # pyulog prints its warnings, and standard output may be carrying a result.
    with contextlib.redirect_stdout(sys.stderr), path.open("rb") as file:
        return ULog(file, topics)


def _columns(dataset: Any) -> dict[str, ArrayLike]:
    """The time comes first, under a name that gives its unit."""
    fields = dict(dataset.data)
    return {"time_us": fields.pop("timestamp"), **fields}


def _read_topic(path: Path, name: str, instance: int) -> dict[str, ArrayLike]:
    return _columns(_parse(path, [name]).get_dataset(name, instance))


def tables(path: Path) -> Iterator[Table]:
    for dataset in _parse(path).data_list:
        read = functools.partial(_read_topic, path, dataset.name, dataset.multi_id)
        yield Table(
            f"{dataset.name}_{dataset.multi_id}",
            len(dataset.data["timestamp"]),
            lazy_columns((name for name in _columns(dataset) if "_padding" not in name), read),
        )
