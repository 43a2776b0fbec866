"""A surface sampled for drawing: heights for the heat map, and contour lines."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import contourpy
import numpy as np

from engine.arrays import Floats
from engine.box import Box
from engine.descent.formula_surface import FormulaSurface
from engine.descent.surface import Surface

CONTOURS = 14


@dataclass(frozen=True, eq=False)
class Terrain:
    box: Box
    # From 0 at the lowest to 1 at the highest, bottom row first. NaN where the surface is undefined.
    shade: Floats
    # Rows of x and y. A row of NaN separates one line from the next.
    contours: Floats
    loss: Floats

    @cached_property
    def relief(self) -> tuple[Floats, bool]:
        """Heights from 0 to 1, and whether they are logarithmic: steep walls would flatten all else."""
        if np.isnan(self.loss).all():
            return np.zeros_like(self.loss), False
        heights = np.nan_to_num((self.loss - np.nanmin(self.loss)) / (np.nanmax(self.loss) - np.nanmin(self.loss) or 1))
        usual = float(np.median(heights[~np.isnan(self.loss)]))
        if not 0 < usual < 0.1:
            return heights, False
        return np.log1p(4 * heights / usual) / np.log1p(4 / usual), True


@lru_cache(4)
def survey(surface: Surface, box: Box) -> Terrain:
    x, y = box.grid(200 if isinstance(surface, FormulaSurface) and not surface.is_quadratic else 110)
    loss = surface.sketch(x, y)
    known = loss[::3, ::3][np.isfinite(loss[::3, ::3])]
    if not known.size:
        return Terrain(box, np.full_like(loss, np.nan), np.empty((0, 2)), loss)
    # Levels by the area below them put lines on valley floors and on steep walls alike.
    # The square gives a round bowl evenly spaced rings.
    shares = np.linspace(0, 1, 4 * CONTOURS + 1)
    # On a plateau they would ring the flat top too, and it would pass for a bowl.
    levels = np.minimum(np.quantile(known, shares**2), known.min() + np.ptp(known) * shares)
    generator = contourpy.contour_generator(x[0], y[:, 0], np.ma.masked_invalid(loss), line_type="ChunkCombinedNan")
    lines = [generator.lines(level)[0][0] for level in np.unique(levels[4:-1:4])]
    pieces = [piece for line in lines if line is not None for piece in (line, np.full((1, 2), np.nan))]
    return Terrain(box, np.interp(loss, levels, shares), np.vstack([np.empty((0, 2)), *pieces]), loss)
