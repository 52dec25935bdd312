"""Running the controller on a system, and learning the model while doing so."""

import functools
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from numpy.typing import ArrayLike

from farstep import _core
from farstep._controller import BatchedCost, CostFunction, series
from farstep._display import ProgressCallback, framed, shown_progress
from farstep._evaluate import core_model
from farstep._model import Model
from farstep._options import OptionValue, Path, documented, parse

if TYPE_CHECKING:
    import gymnasium


class ControlResult:
    """How the controller did on the real system. A notebook shows its report."""

    def __init__(self, core: _core.ControlResult) -> None:
        """Results come from `farstep.control`."""
        self._core = core
        self.model = None if core.model is None else Model(core.model)
        """The model given or learned. None for the true equations."""

    @functools.cached_property
    def summary(self) -> dict[str, Any]:
        """The content of summary.json. A number that is not finite is None."""
        return dict(json.loads(self._core.summary()))

    @property
    def returns(self) -> list[float]:
        """Of each scored episode."""
        return list(self.summary["returns"])

    @property
    def logs(self) -> _core.Dataset:
        """The scored episodes."""
        return self._core.logs

    @property
    def learning_logs(self) -> _core.Dataset | None:
        """The episodes that the model was learned from."""
        return self._core.learning_logs()

    @property
    def report(self) -> str:
        """The content of report.html."""
        return self._core.report()

    def __repr__(self) -> str:
        return self._core.text()

    def _repr_html_(self) -> str:
        return framed(self.report)


@documented(_core.Command.CONTROL)
def control(
    model: Model | Path | None = None,
    *,
    system: "str | gymnasium.Env[Any, Any]",
    cost: CostFunction | None = None,
    reference: Mapping[str, ArrayLike] | Path | None = None,
    progress: ProgressCallback | None = None,
    **options: OptionValue,
) -> ControlResult:
    """Runs episodes of `system`, planning with `model`, a learned one or the true equations.

    `cost` is as for `Controller`, and `reference` may be a mapping of arrays. Progress goes to
    stderr, or to `progress`. With `learn` and `out`, the same call goes on after Ctrl-C.
    """
    given = reference if isinstance(reference, Mapping) else {}
    file = None if isinstance(reference, Mapping) else reference
    parsed = parse(_core.Command.CONTROL, {**options, "reference": file})
    columns = {column: series(column, values).tolist() for column, values in given.items()}
    batched = None if cost is None else BatchedCost(cost)

    def cost_for(schema: _core.Schema) -> BatchedCost | None:
        if batched:
            batched.schema = schema
        return batched

    core = None if model is None else core_model(model)
    with shown_progress(progress, parsed.quiet) as report:
        return ControlResult(_core.control(system, parsed, core, columns, cost_for, report))
