"""Auditing logs, and finding what will limit prediction."""

import json
from dataclasses import dataclass
from typing import Any

from farstep import _core
from farstep._data import Source, dataset, refuse_reloading
from farstep._evaluate import core_model
from farstep._model import Model
from farstep._options import OptionValue, Path, documented, parse


@dataclass(frozen=True)
class Finding:
    """One thing that limits prediction or control."""

    cause: str
    """Such as "sensor_noise" or "action_delay"."""
    alarm: bool
    error: float | None
    """The error that it accounts for, as a share of the spread, where that can be measured."""
    title: str
    evidence: str
    remedy: str
    subjects: list[str]
    """The columns or logs concerned."""


@dataclass(frozen=True, repr=False)
class Inspection:
    """Ranked findings, and the measurements behind them."""

    text: str
    """What `farstep inspect` prints."""
    summary: dict[str, Any]
    """What `farstep inspect --json` prints."""

    @property
    def findings(self) -> list[Finding]:
        """Alarms first, and then the most harmful first."""
        return [Finding(**finding) for finding in self.summary["findings"]]

    def __repr__(self) -> str:
        return self.text


@documented(_core.Command.INSPECT)
def inspect(
    data: Source,
    *,
    test: Source | None = None,
    model: Model | Path | None = None,
    **options: OptionValue,
) -> Inspection:
    """Audits `data`, a Dataset or anything that `load` takes, and ranks what limits prediction."""
    parsed = parse(_core.Command.INSPECT, options)
    refuse_reloading(data, options)
    fitted = None if model is None else core_model(model)
    logs = dataset(data, parsed, None if fitted is None else fitted.schema)
    test_logs = None if test is None else dataset(test, parsed, logs.schema)
    text, summary = _core.inspect(logs, parsed, test_logs, fitted)
    return Inspection(text, json.loads(summary))
