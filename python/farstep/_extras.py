"""Optional dependencies."""

import contextlib
from collections.abc import Iterator


@contextlib.contextmanager
def extra(name: str, purpose: str) -> Iterator[None]:
    """Around imports: if one fails, says which extra to install."""
    try:
        yield
    except ImportError as error:
        raise ImportError(
            f"{purpose} needs the {name} extra ({error}). Run: pip install 'farstep[{name}]'"
        ) from error
