"""Progress on stderr, and reports in a notebook."""

import contextlib
import html
import shutil
import sys
from collections.abc import Callable, Iterator
from typing import TypeAlias

from farstep import _core

ProgressCallback: TypeAlias = Callable[[_core.Progress], object]


def _show(text: str) -> None:
    if text and sys.stderr:
        print(text, end="", file=sys.stderr, flush=True)


@contextlib.contextmanager
def shown_progress(own: ProgressCallback | None, quiet: bool) -> Iterator[ProgressCallback]:
    """Gives the user's `own` callback, or else one that writes to stderr unless `quiet`."""
    terminal = sys.stderr and sys.stderr.isatty()
    text = _core.ProgressText(shutil.get_terminal_size().columns if terminal else 0)
    try:
        yield own or (lambda now: None if quiet else _show(text.update(now)))
    finally:
        _show(text.finish())


def framed(page: str) -> str:
    """A whole page, as a notebook's cell can show it."""
    return (
        '<iframe title="farstep report" sandbox="allow-scripts" '
        f'style="width:100%;height:800px;border:0" srcdoc="{html.escape(page)}"></iframe>'
    )
