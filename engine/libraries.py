"""scikit-learn takes over a second to import, so it is loaded on first use and never at start-up."""

import importlib
import threading
from functools import cache
from typing import Any

from threadpoolctl import threadpool_limits

SKLEARN_PARTS = ("base", "model_selection", "linear_model", "datasets", "neighbors", "tree", "svm")

# Two threads that import one package at once can each meet it half built.
_importing = threading.Lock()


@cache
def sklearn(part: str) -> Any:
    with _importing:
        module = importlib.import_module(f"sklearn.{part}")
        use_one_core()  # Again, because scipy brings a BLAS of its own.
    return module


def use_one_core() -> None:
    """Leave the other core to the window. Matrices this small gain nothing from more."""
    threadpool_limits(1)
