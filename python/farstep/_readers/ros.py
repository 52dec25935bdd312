"""ROS 1 bags, and ROS 2 bags in SQLite or MCAP. A column is named /TOPIC/FIELD/FIELD."""

import dataclasses
import functools
import itertools
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from rosbags.highlevel import AnyReader
from rosbags.typesys import Stores, get_typestore

from farstep._readers import Table
from farstep._readers.lazy import lazy_columns

_WIDEST_ARRAY = 100  # Longer ones are images or scans.
_SAMPLED_MESSAGES = 50


def _open(path: Path) -> AnyReader:
    # Bags from before ROS 2 Iron hold no definitions of their messages.
    return AnyReader([path], default_typestore=get_typestore(Stores.LATEST))


def _numbers(name: str, value: Any) -> Iterator[tuple[str, float]]:
    if isinstance(value, int | float | np.number | np.bool_):
        yield name, float(value)
    elif isinstance(value, list | np.ndarray) and len(value) <= _WIDEST_ARRAY:
        for i, item in enumerate(value):
            yield from _numbers(f"{name}[{i}]", item)
    elif dataclasses.is_dataclass(value):
        # Joints may come in any order, and from several publishers.
        joints = getattr(value, "name", None)
        for field in dataclasses.fields(value):
            part, path = getattr(value, field.name), f"{name}/{field.name}"
            if (
                isinstance(joints, list)
                and isinstance(part, np.ndarray)
                and len(part) == len(joints)
            ):
                yield from ((f"{path}/{joint}", float(item)) for joint, item in zip(joints, part))
            elif field.name != "header":
                yield from _numbers(path, part)


def _rows(bag: AnyReader, topic: str) -> Iterator[dict[str, float]]:
    for connection, recorded, content in bag.messages(bag.topics[topic].connections):
        message = bag.deserialize(content, connection.msgtype)
        stamp = getattr(getattr(message, "header", None), "stamp", None)
        stamped = stamp.sec * 10**9 + stamp.nanosec if stamp else 0
        yield {
            "time_ns": recorded,
            "stamp_ns": stamped or recorded,
            **dict(_numbers(topic, message)),
        }


def _read_topic(path: Path, topic: str, names: list[str]) -> dict[str, ArrayLike]:
    with _open(path) as bag:
        cells = (row.get(name, np.nan) for row in _rows(bag, topic) for name in names)
        return dict(zip(names, np.fromiter(cells, np.float64).reshape(-1, len(names)).T))


def tables(path: Path) -> Iterator[Table]:
    with _open(path) as bag:
        for topic, info in bag.topics.items():
            if info.msgtype not in bag.typestore.fielddefs:
                continue
            sample = itertools.islice(_rows(bag, topic), _SAMPLED_MESSAGES)
            names = list(dict.fromkeys(name for row in sample for name in row))
            columns = lazy_columns(names, functools.partial(_read_topic, path, topic, names))
            yield Table(topic.strip("/").replace("/", "."), info.msgcount, columns)
