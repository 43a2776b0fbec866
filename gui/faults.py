"""Errors that are no fault of the user's."""

import contextlib
import sys
from collections.abc import Iterator

from engine.text import _


def fault(error: BaseException) -> str:
    message = _("This did not work, through a fault in fitlens ({cause}). Your work is unharmed.")
    return message.format(cause=str(error)[:200] or type(error).__name__)


@contextlib.contextmanager
def contained() -> Iterator[None]:
    """For every method that paints. An error that passes through Qt's painting code can crash the process."""
    try:
        yield
    except Exception as error:
        sys.excepthook(type(error), error, error.__traceback__)
