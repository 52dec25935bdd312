"""The main job: from logs to a scored model."""

import functools
import json
import os
from collections.abc import Callable, Mapping
from typing import Any

from farstep import _core
from farstep._data import Source, dataset, refuse_reloading
from farstep._display import framed, shown_progress
from farstep._evaluate import core_model
from farstep._model import Model
from farstep._options import OptionValue, Path, documented, parse


class FitResult:
    """A model and how it scored. A notebook shows its report."""

    def __init__(self, core: _core.FitResult, command: str) -> None:
        """Results come from `farstep.fit`."""
        self._core = core
        self._command = command
        self.model = Model(core.model)

    @property
    def verdict(self) -> str:
        """Which model, how good it is and how far to trust it, in a few lines."""
        return self._core.verdict()

    @functools.cached_property
    def summary(self) -> dict[str, Any]:
        """The content of summary.json. A number that is not finite is None."""
        return dict(json.loads(self._core.summary(self._command)))

    @property
    def report(self) -> str:
        """The content of report.html."""
        return self._core.report(self._command)

    def save(self, folder: Path) -> None:
        """Writes model.farstep, report.html and summary.json into `folder`."""
        self._core.save(folder, self._command)

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        return framed(self.report)


def _describe_call(data: Source, keywords: Mapping[str, object]) -> str:
    def literal(name: str, value: object) -> str:
        return repr(os.fspath(value)) if isinstance(value, str | os.PathLike) else name

    words = [literal("data", data)]
    for name, value in keywords.items():
        if value is not None:
            by_name = name in ("test", "init") or isinstance(value, os.PathLike)
            words.append(f"{name}={literal(name, value) if by_name else repr(value)}")
    return f"farstep.fit({', '.join(words)})"


@documented(_core.Command.FIT)
def fit(
    data: Source,
    *,
    test: Source | None = None,
    init: Model | Path | None = None,
    progress: Callable[[_core.Progress], bool | None] | None = None,
    **options: OptionValue,
) -> FitResult:
    """Learns a model from `data`: a Dataset, or anything that `load` takes.

    Progress goes to stderr, or to `progress`, which may return False to stop. That, or Ctrl-C,
    returns the best model so far; a second Ctrl-C raises KeyboardInterrupt.
    """
    no_test = isinstance(test, str) and test == "none"
    parsed = parse(_core.Command.FIT, {**options, "test": "none" if no_test else None})
    refuse_reloading(data, options)
    if parsed.out:
        _core.check_fit_folder(parsed.out)
    start = None if init is None else core_model(init)
    logs = dataset(data, parsed, None if start is None else start.schema)
    test_logs = None if test is None or no_test else dataset(test, parsed, logs.schema)

    with shown_progress(progress, parsed.quiet) as show:

        def report(now: _core.Progress) -> bool:
            answer = show(now)
            return answer is None or bool(answer)

        core = _core.fit(logs, parsed, test_logs, start, report)
    result = FitResult(core, _describe_call(data, {**options, "test": test, "init": init}))
    if parsed.out:
        result.save(parsed.out)
    return result
