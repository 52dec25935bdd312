"""Keyword arguments, read through the one table of options."""

import functools
import os
import textwrap
from collections.abc import Callable, Iterable, Mapping
from typing import TypeAlias, TypeVar

import numpy as np

from farstep import _core

Path: TypeAlias = str | os.PathLike[str]
OptionValue: TypeAlias = Path | float | Iterable[object] | None
Function = TypeVar("Function", bound=Callable[..., object])

_COMMAND_LINE_ONLY = {
    _core.Command.FIT: {"data", "json"},
    _core.Command.PREDICT: {"data", "json", "out", "quiet", "samples"},
    _core.Command.INSPECT: {"data", "json", "out"},
    _core.Command.EXPORT: {"json", "out"},
    _core.Command.SIMULATE: {"out", "quiet"},
    _core.Command.STUDY: {"json", "print"},
    _core.Command.CONTROL: {"json"},
    _core.Command.TRAIN_POLICY: {"data", "json"},
    _core.Command.EVALUATE: {"data", "json", "out", "quiet"},
}


@functools.cache
def _table(command: _core.Command) -> dict[str, _core.Option]:
    hidden = _COMMAND_LINE_ONLY.get(command, set())
    return {each.name: each for each in _core.options_of(command) if each.name not in hidden}


def _texts(value: object) -> list[str]:
    if isinstance(value, bool | np.bool_):
        return [str(value).lower()]
    if isinstance(value, os.PathLike):
        return [os.fspath(value)]
    if isinstance(value, Mapping):
        return [f"{key}={item}" for key, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [text for item in value for text in _texts(item)]
    return [str(value)]


def parse(command: _core.Command, keywords: Mapping[str, object]) -> _core.Options:
    """None leaves an option at its default."""
    arguments = {}
    for name, value in keywords.items():
        if name in _COMMAND_LINE_ONLY.get(command, ()):
            raise ValueError(f'"{name}" is an option of the command line only.')
        option = _table(command).get(name)
        if option and option.is_list and isinstance(value, str):
            arguments[name] = _core.split_list(value)
        elif value is not None or not option:
            arguments[name] = _texts(value)
    return _core.parse_options(command, arguments)


def documented(command: _core.Command) -> Callable[[Function], Function]:
    """Adds the command's options to a function's docstring."""

    def add(function: Function) -> Function:
        lines = (
            textwrap.fill(
                f"{each.name} ({each.placeholder or 'True|False'}): {each.help}",
                width=96,
                initial_indent=" " * 8,
                subsequent_indent=" " * 12,
            )
            for each in _table(command).values()
        )
        function.__doc__ = "\n".join([function.__doc__ or "", "    Options:", *lines])
        return function

    return add
