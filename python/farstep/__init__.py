"""Dynamics models that stay accurate many steps ahead, learned from a system's logs.

    data = farstep.load("logs/*.csv", state=["x", "v"], action=["u"])
    result = farstep.fit(data, horizon=50)
    states = result.model.predict(past_states, actions)

Bad arguments raise ValueError, and bad files RuntimeError.
"""

import importlib

# Names are imported on first use, so that the command line starts without NumPy or typing.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from farstep._control import ControlResult, control
    from farstep._controller import Controller, Decision, Plans
    from farstep._core import Dataset, Progress, Schema
    from farstep._data import load
    from farstep._evaluate import Evaluation, evaluate
    from farstep._fit import FitResult, fit
    from farstep._inspect import Finding, Inspection, inspect
    from farstep._linearization import Linearization
    from farstep._model import Forecast, Model
    from farstep._policy import Policy
    from farstep._simulate import simulate
    from farstep._study import StudyResult, study
    from farstep._tracker import Tracker
    from farstep._train_policy import PolicyResult, train_policy

    __version__: str

__all__ = [
    "ControlResult",
    "Controller",
    "Dataset",
    "Decision",
    "Evaluation",
    "Finding",
    "FitResult",
    "Forecast",
    "Inspection",
    "Linearization",
    "Model",
    "Plans",
    "Policy",
    "PolicyResult",
    "Progress",
    "Schema",
    "StudyResult",
    "Tracker",
    "control",
    "evaluate",
    "fit",
    "inspect",
    "load",
    "simulate",
    "study",
    "train_policy",
]
_MODULES = (
    "_data",
    "_model",
    "_tracker",
    "_evaluate",
    "_fit",
    "_inspect",
    "_simulate",
    "_study",
    "_controller",
    "_control",
    "_policy",
    "_train_policy",
    "_core",
)


def _find(name: str) -> object:
    if name == "__version__":
        return importlib.import_module("farstep._core").version()
    if name not in __all__:
        raise AttributeError(f"module 'farstep' has no attribute {name!r}")
    modules = (importlib.import_module(f"farstep.{module}") for module in _MODULES)
    globals()[name] = next(getattr(module, name) for module in modules if hasattr(module, name))
    return globals()[name]


if not TYPE_CHECKING:
    __getattr__ = _find


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
