"""Scoring models on other logs."""

import json
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from numpy.typing import ArrayLike

from farstep import _core
from farstep._data import Source, dataset, refuse_reloading
from farstep._model import Array, Model
from farstep._options import OptionValue, Path, documented, parse
from farstep._simulate import checked


@dataclass(frozen=True, repr=False)
class Evaluation:
    """Scores of models, and of hold-last, on the same windows."""

    table: str
    """What `farstep evaluate` prints."""
    summary: dict[str, Any]
    """What `farstep evaluate --json` prints."""

    def __repr__(self) -> str:
        return self.table


def core_model(model: Model | Path) -> _core.Model:
    return (model if isinstance(model, Model) else Model.load(model))._core


@documented(_core.Command.EVALUATE)
def evaluate(
    models: Model | Path | Sequence[Model | Path] | Mapping[str, Model | Path],
    data: Source,
    *,
    policy: Callable[[Array], ArrayLike] | None = None,
    **options: OptionValue,
) -> Evaluation:
    """Scores models or model files on `data`, beside hold-last. A mapping gives them names.

    `policy` closes the loop: it gives each action from the predicted state, and must keep no
    memory between calls.
    """
    parsed = parse(_core.Command.EVALUATE, options)
    refuse_reloading(data, options)
    if isinstance(models, Model | str | os.PathLike):
        models = [models]
    if not isinstance(models, Mapping):
        models = {
            f"model {number}" if isinstance(model, Model) else os.fspath(model): model
            for number, model in enumerate(models, 1)
        }
    named = [(name, core_model(model)) for name, model in models.items()]
    logs = dataset(data, parsed, _core.common_schema(named))
    comparison = _core.compare_in_loop(named, logs, parsed, checked(policy))
    return Evaluation(comparison.text(), json.loads(comparison.summary()))
