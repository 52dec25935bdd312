"""Sweeps that a TOML file describes."""

import csv
import json
import os
import pathlib
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from farstep import _core
from farstep._display import framed, shown_progress
from farstep._options import OptionValue, Path, documented, parse


class StudyResult:
    """What a study found. It prints as its tables, and a notebook shows its report."""

    def __init__(self, text: str, summary: str) -> None:
        """Results come from `farstep.study`."""
        self._text = text
        self.summary: dict[str, Any] = json.loads(summary)
        self.failures: list[str] = self.summary["failures"]
        self.report = pathlib.Path(self.summary["report"]) if self.summary["report"] else None
        self.csv = {part["name"]: pathlib.Path(part["csv"]) for part in self.summary["parts"]}

    def columns(self, name: str | None = None) -> dict[str, NDArray[Any]]:
        """The tidy results, ready for pandas.DataFrame. `name` picks a study of a collection."""
        if name is None and len(self.csv) == 1:
            (name,) = self.csv
        if name is None or name not in self.csv:
            raise ValueError(f"name is {name!r}. Give one of {list(self.csv)}.")
        with self.csv[name].open(encoding="utf-8", newline="") as file:
            columns = list(zip(*csv.reader(file), strict=True))
        return {column[0]: _typed(column[1:]) for column in columns}

    def __repr__(self) -> str:
        return self._text

    def _repr_html_(self) -> str | None:
        return framed(self.report.read_text(encoding="utf-8")) if self.report else None


def _typed(cells: tuple[str, ...]) -> NDArray[Any]:
    try:
        return np.array([float(cell or "nan") for cell in cells])
    except ValueError:
        return np.array(cells)


def _toml(value: Any) -> str:
    def plain(item: Any) -> object:
        if isinstance(item, os.PathLike):
            return os.fspath(item)
        return item.tolist() if isinstance(item, np.generic | np.ndarray) else list(item)

    return json.dumps(value, default=plain, ensure_ascii=False)


@documented(_core.Command.STUDY)
def study(
    name: Path,
    *,
    set: Mapping[str, object] | None = None,
    progress: Callable[[_core.Progress], bool | None] | None = None,
    **options: OptionValue,
) -> StudyResult:
    """Runs a built-in study or a .toml file, and writes its results and report into `out`.

    `set` replaces settings or the values of axes: {"seed": [0, 1], "epochs": 5}. Progress goes to
    stderr, or to `progress`, which may return False to stop. Finished jobs are kept, also after
    Ctrl-C. A job that fails raises nothing, and is listed in the result's `failures`.
    """
    changes = [f"{key}={_toml(value)}" for key, value in (set or {}).items()]
    parsed = parse(_core.Command.STUDY, {**options, "set": changes})
    with shown_progress(progress, parsed.quiet) as report:

        def proceed(now: _core.Progress) -> bool:
            answer = report(now)
            return answer is None or bool(answer)

        return StudyResult(*_core.run_study(os.fspath(name), parsed, proceed))
