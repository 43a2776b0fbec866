"""One module a lab. Its `arrange` says which panels show a Frame."""

import importlib
from collections.abc import Callable
from typing import Any

from gui.plots.desk import Frame
from gui.plots.view import Tile


def load_view(name: str) -> Callable[[Frame[Any]], Tile]:
    arrange: Callable[[Frame[Any]], Tile] = importlib.import_module(f"gui.views.{name.replace('-', '_')}").arrange
    return arrange
