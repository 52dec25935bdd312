"""A study's jobs on a Dask cluster."""

import contextlib
import functools
import json
import signal
import threading
import time
from collections.abc import Callable, Iterator
from typing import Any

from farstep import _core
from farstep._extras import extra

with extra("dask", "A Dask scheduler"):
    import distributed

_POLL_SECONDS = 0.05


@functools.cache
def _worker() -> _core.StudyWorker:
    return _core.StudyWorker()


def study_job(job: str) -> str:
    return _worker().run(job)


@contextlib.contextmanager
def _surviving_closed_sockets() -> Iterator[None]:
    """The command line lets SIGPIPE end the process, as suits a closed standard output."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGPIPE, signal.SIG_IGN)
    try:
        yield
    finally:
        signal.signal(signal.SIGPIPE, before)


def _connect(address: str) -> Any:
    try:
        return distributed.Client(address, set_as_default=False)  # type: ignore[no-untyped-call]
    except OSError as error:
        raise RuntimeError(
            f'Cannot reach a Dask scheduler at "{address}": {error}. Check the address.'
        ) from error


def _outcome(future: Any) -> str:
    if future.cancelled():
        raise RuntimeError("The Dask scheduler was lost. Run the study again to resume it.")
    try:
        return str(future.result())
    except Exception as error:  # Such as a job that killed each worker that it was given to.
        return json.dumps({"error": f"{type(error).__name__}: {error}"})


def run_jobs(
    address: str, jobs: list[str], deliver: Callable[[int, str], None], proceed: Callable[[], bool]
) -> None:
    """Dask gives the jobs of a lost worker to another. Closing the client cancels what is left."""
    with _surviving_closed_sockets(), _connect(address) as client:
        waiting = {
            index: client.submit(study_job, job, priority=-index) for index, job in enumerate(jobs)
        }
        while waiting and proceed():
            time.sleep(_POLL_SECONDS)
            for index in [index for index, future in waiting.items() if future.done()]:
                deliver(index, _outcome(waiting.pop(index)))
