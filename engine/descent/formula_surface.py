"""A surface given by a formula in x and y."""

from functools import cached_property

import numpy as np

from engine.arrays import Floats, Real
from engine.box import Box, Point
from engine.descent.expression import FOR_ARRAYS, FOR_FLOATS, Library, as_function
from engine.descent.formula import read_formula
from engine.descent.surface import Surface
from engine.errors import InputError
from engine.text import _


class FormulaSurface(Surface):
    """It has no rows. Its batches are pairs of noise, which are added to the gradient."""

    everything = (0.0, 0.0)

    def __init__(
        self,
        text: str,
        box: Box,
        start: Point | None = None,
        plain_rate: float | None = None,
        library: Library = FOR_FLOATS,
    ) -> None:
        formula = read_formula(text)
        self.text, self.box = text, box
        self.equal_axes = 0.5 <= box.width / box.height <= 2
        self.is_quadratic = all(node.value is not None for node in formula.hessian)
        self._loss = as_function(formula.value, FOR_ARRAYS)
        self._dx, self._dy = (as_function(node, library) for node in formula.gradient)
        self._second = [as_function(node, library) for node in formula.hessian]
        if np.isnan(self.survey).all():
            raise InputError(_("The formula has no value anywhere in the view range."))
        if self.levels[0] == self.levels[1]:
            raise InputError(_("The formula has the same value all over the view, so there is no slope to follow."))
        self.start = start or self._high_point()
        self.plain_rate = plain_rate or self._gentle_rate()

    def cost(self, batch_size: int) -> float:
        return 1 + sum(node.size for node in read_formula(self.text).gradient) / 20

    @cached_property
    def for_swarm(self) -> "FormulaSurface":
        return FormulaSurface(self.text, self.box, self.start, self.plain_rate, FOR_ARRAYS)

    def loss(self, x: Real, y: Real) -> Real:
        with np.errstate(all="ignore"):
            return self._loss(x, y) + np.zeros(np.broadcast(x, y).shape)

    def sketch(self, x: Floats, y: Floats) -> Floats:
        loss = self.loss(x, y)
        return np.where(np.abs(loss) < 1e150, loss, np.nan)

    def gradient(self, x: Real, y: Real, batch: tuple[Real, Real]) -> tuple[Real, Real]:
        return self._dx(x, y) + batch[0], self._dy(x, y) + batch[1]

    def hessian(self, x: Real, y: Real) -> tuple[Real, Real, Real]:
        xx, xy, yy = self._second
        return xx(x, y), xy(x, y), yy(x, y)

    def _high_point(self) -> Point:
        """A start high on the surface, clear of the edges and off the axes of symmetry."""
        inner = np.full_like(self.survey, np.nan)
        inner[7:-7:2, 7:-7:2] = self.survey[7:-7:2, 7:-7:2]
        heights = self.survey if np.isnan(inner).all() else inner
        target = np.nanquantile(heights, 0.97)
        row, column = np.unravel_index(np.nanargmin(np.abs(heights - target)), heights.shape)
        return self.box.at(int(column) / 64, int(row) / 64)

    def _gentle_rate(self) -> float:
        """Crosses the view in some dozens of steps, and stays stable where it curves most."""
        steps = self.box.width / 64, self.box.height / 64
        bends = [np.diff(self.survey, 2, axis).ravel() / step**2 for axis, step in zip((1, 0), steps, strict=True)]
        known = np.abs(np.nan_to_num(np.concatenate(bends)))
        overall = (self.levels[1] - self.levels[0]) / min(self.box.width, self.box.height) ** 2
        return 0.2 / max(float(np.quantile(known, 0.9)), 4 * overall)
