"""Learning a policy, on a system or from logs."""

import contextlib
import functools
import json
import signal
import threading
from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING, Any

from farstep import _core
from farstep._data import Source, dataset, refuse_reloading
from farstep._display import framed, shown_progress
from farstep._evaluate import core_model
from farstep._model import Model
from farstep._options import OptionValue, Path, documented, parse
from farstep._policy import Policy

if TYPE_CHECKING:
    import gymnasium


class PolicyResult:
    """A policy and how it was learned. A notebook shows its report."""

    def __init__(self, core: _core.PolicyResult) -> None:
        """Results come from `farstep.train_policy`."""
        self._core = core
        self.policy = Policy(core.policy)
        self.model = None if core.model is None else Model(core.model)
        """The model that the run fitted."""

    @property
    def verdict(self) -> str:
        """What was learned and what it returns, in a few lines."""
        return self._core.verdict()

    @functools.cached_property
    def summary(self) -> dict[str, Any]:
        """The content of summary.json, with the last "return" and the learning "curve"."""
        return dict(json.loads(self._core.summary("")))

    @property
    def report(self) -> str:
        """The content of report.html."""
        return self._core.report("")

    @functools.cached_property
    def replay(self) -> _core.Dataset | None:
        """The training episodes that the option `replay` asked for."""
        return self._core.replay

    def save(self, folder: Path) -> None:
        """Writes policy.farstep, report.html, summary.json and curve.csv into `folder`."""
        self._core.save(folder, "")

    def __repr__(self) -> str:
        return self.verdict

    def _repr_html_(self) -> str:
        return framed(self.report)


@contextlib.contextmanager
def _first_interrupt() -> Iterator[threading.Event]:
    """Records a first Ctrl-C, which could otherwise land in the middle of an environment's step."""
    interrupted = threading.Event()
    usual = signal.getsignal(signal.SIGINT) is signal.default_int_handler
    if not usual or threading.current_thread() is not threading.main_thread():
        yield interrupted
        return

    def record(*_: object) -> None:
        interrupted.set()
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, record)
    try:
        yield interrupted
    except RuntimeError:
        if interrupted.is_set():
            raise KeyboardInterrupt from None
        raise
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)


@documented(_core.Command.TRAIN_POLICY)
def train_policy(
    system: "str | gymnasium.Env[Any, Any] | None" = None,
    *,
    data: Source | None = None,
    model: Model | Path | None = None,
    progress: Callable[[_core.Progress], bool | None] | None = None,
    **options: OptionValue,
) -> PolicyResult:
    """Learns a policy on `system`, or offline from `data`, which is anything that `load` takes.

    Progress goes to stderr, or to `progress`, which may return False to stop. That, or Ctrl-C,
    returns the policy so far; a second Ctrl-C raises KeyboardInterrupt. With `out`, the same call
    then goes on from there.
    """
    parsed = parse(_core.Command.TRAIN_POLICY, options)
    if system is None and data is None:
        raise ValueError("Give a system to learn on, or data to learn from offline.")
    if data is not None:
        refuse_reloading(data, options)
    for option in _core.options_of(_core.Command.LOAD):
        if data is None and options.get(option.name) is not None:
            raise ValueError(f"{option.name} is about logs, and there are none. Leave it out.")
    load = None if data is None else functools.partial(dataset, data)
    start = None if model is None else core_model(model)

    with shown_progress(progress, parsed.quiet) as show, _first_interrupt() as interrupted:

        def report(now: _core.Progress) -> bool:
            answer = show(now)
            return not interrupted.is_set() and (answer is None or bool(answer))

        result = PolicyResult(_core.train_policy(system, load, parsed, start, report))
    if parsed.out:
        result.save(parsed.out)
    return result
