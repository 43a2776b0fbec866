"""A loss surface as a picture: flat with contours, or in relief."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage

from engine.arrays import Floats, Real
from engine.box import Box, Point
from engine.descent.relief import Eye, Relief, draped, lighting, render
from engine.descent.surface import Surface
from engine.descent.terrain import Terrain, survey
from engine.text import _
from gui import theme
from gui.plots.canvas import Canvas, argb, ramp

TEXTURE = 600


def _colours(terrain: Terrain, look: theme.Theme) -> NDArray[np.uint32]:
    """Bottom row first. Stripes mark where the surface is undefined."""
    colours = ramp(look.low, look.high)[(np.nan_to_num(terrain.shade) ** 1.7 * 255).astype(np.intp)]
    rows, columns = np.isnan(terrain.shade).nonzero()
    colours[rows, columns] = np.where((rows + columns) % 6, argb(look.page), argb(look.faint))
    return colours


@dataclass(frozen=True)
class FlatGround:
    surface: Surface
    box: Box
    area: QRectF

    @np.errstate(over="ignore")
    def place(self, x: Real, y: Real) -> tuple[Real, Real]:
        """Infinite for a runner that has diverged far enough. The canvas cuts such lines short."""
        across, up = self.box.shares(x, y)
        return self.area.left() + across * self.area.width(), self.area.bottom() - up * self.area.height()

    def path(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return self.place(x, y)

    def spot(self, point: Point) -> QPointF | None:
        """Held to the edge, so that a runner that has left stays in sight."""
        across, up = (min(max(share, 0.012), 0.988) for share in self.box.shares(*point))
        return QPointF(*self.place(*self.box.at(across, up)))

    def tip(self, origin: Point, move: Point) -> QPointF:
        return QPointF(*self.place(origin[0] + move[0], origin[1] + move[1]))

    def value_at(self, point: QPointF) -> Point | None:
        area = self.area
        across, up = (point.x() - area.left()) / area.width(), (area.bottom() - point.y()) / area.height()
        return self.box.at(min(max(across, 0), 1), min(max(up, 0), 1))

    def draw(self, canvas: Canvas) -> None:
        terrain = survey(self.surface, self.box)
        canvas.picture(self.area, _colours(terrain, canvas.look)[::-1], smooth=True)
        canvas.line(*self.place(*terrain.contours.T), theme.tint(canvas.look.contour, 0.75), 1)
        _name_undefined(canvas, terrain)


@dataclass(frozen=True)
class ReliefGround:
    surface: Surface
    box: Box
    area: QRectF
    eye: Eye
    # Picture pixels to one on screen: few while orbiting, and more than one at rest for clean edges.
    fineness: float

    @cached_property
    def relief(self) -> Relief:
        heights = survey(self.surface, self.box).relief[0].astype(np.float32)
        columns, rows = (max(8, round(self.fineness * side)) for side in (self.area.width(), self.area.height()))
        return render(heights, self.eye, columns, rows, 300 if self.fineness >= 1 else 130)

    def _on_screen(self, across: Real, up: Real) -> tuple[Real, Real, Real]:
        x, y, is_seen = self.relief.project(across, up)
        width = self.area.width() / self.relief.aspect
        return self.area.center().x() + x * width, self.area.center().y() - y * self.area.height(), is_seen

    def _seen(self, across: Real, up: Real) -> tuple[Real, Real]:
        x, y, is_seen = self._on_screen(across, up)
        return np.where(is_seen, x, np.nan), y

    def place(self, x: Real, y: Real) -> tuple[Real, Real]:
        """NaN behind a hill."""
        return self._seen(*self.box.shares(x, y))

    def path(self, x: Floats, y: Floats) -> tuple[Floats, Floats]:
        return self._seen(*draped(*self.box.shares(x, y)))

    def spot(self, point: Point) -> QPointF | None:
        x, y, is_seen = self._on_screen(*np.clip(self.box.shares(*point), 0, 1))
        return QPointF(x, y) if is_seen else None

    def tip(self, origin: Point, move: Point) -> QPointF:
        """The end of a level arrow."""
        x, y, _is_seen = self._on_screen(*np.clip(self.box.shares(*origin), 0, 1))
        side, depth = self.eye.rotate(move[0] / self.box.width, move[1] / self.box.height)
        scale = self.relief.scale * self.area.height()
        return QPointF(x + side * scale, y - (self.eye.rise(depth, 0) - self.eye.rise(0, 0)) * scale)

    def value_at(self, point: QPointF) -> Point | None:
        offset = point - self.area.center()
        shares = self.relief.ground_at(
            offset.x() / self.area.width() * self.relief.aspect, -offset.y() / self.area.height()
        )
        return shares and self.box.at(*shares)

    def draw(self, canvas: Canvas) -> None:
        terrain, relief, look = survey(self.surface, self.box), self.relief, canvas.look
        cells = [np.clip(share * TEXTURE, 0, TEXTURE - 1).astype(np.int32) for share in (relief.up, relief.across)]
        pixels = _texture(terrain, look).take(cells[0] * TEXTURE + cells[1])
        rest = np.where(
            relief.is_wall, np.uint32(argb(theme.blend(look.card, look.faint, 0.4))), np.uint32(argb(look.card))
        )
        canvas.picture(self.area, np.where(relief.is_ground, pixels, rest), smooth=True)
        canvas.line(*self.place(*terrain.contours.T), theme.tint(look.contour, 0.9), 1)
        rim = self._seen(*draped(np.array([0.0, 1, 1, 0, 0]), np.array([0.0, 0, 1, 1, 0])))
        canvas.line(*rim, look.muted, 1)
        self._name_axes(canvas)
        height = _("height: loss, on a log scale") if terrain.relief[1] else _("height: loss")
        canvas.text(self.area.left() + 4, self.area.bottom() - 9, height, look.muted, 12)
        canvas.text(
            self.area.right() - 4, self.area.bottom() - 9, _("drag to turn, scroll to zoom"), look.muted, 12, align=1
        )
        _name_undefined(canvas, terrain)

    def _name_axes(self, canvas: Canvas) -> None:
        """Each name stands under the nearer of its two edges."""
        for name, edges in zip(self.surface.axes, (((0, -0.6), (0, 0.6)), ((-0.6, 0), (0.6, 0))), strict=True):
            side, depth = min((self.eye.rotate(*edge) for edge in edges), key=lambda place: place[1])
            scale = self.relief.scale * self.area.height()
            x, y = self.area.center().x() + side * scale, self.area.center().y() - self.eye.rise(depth, -0.1) * scale
            canvas.text(x, y, _(name), canvas.look.muted, align=0.5)


@lru_cache(2)
def _texture(terrain: Terrain, look: theme.Theme) -> NDArray[np.uint32]:
    channels = _colours(terrain, look).view(np.uint8).reshape(*terrain.shade.shape, 4)
    # Shadows keep more blue than red. The channels run blue, green, red.
    shadow = (1 - lighting(terrain.relief[0].astype(np.float32)))[..., None] * np.array([0.2, 0.33, 0.42, 0])
    lit = channels * (1.03 - shadow) if look is theme.LIGHT else (channels + 34.0) * (1.03 - 1.6 * shadow)
    small = np.clip(lit, 0, 255).astype(np.uint8)
    small[..., 3] = 255
    image = QImage(small.data, len(small), len(small), QImage.Format.Format_RGB32)
    large = image.scaled(TEXTURE, TEXTURE, mode=Qt.TransformationMode.SmoothTransformation)
    return np.frombuffer(large.constBits(), dtype=np.uint32).copy()


def _name_undefined(canvas: Canvas, terrain: Terrain) -> None:
    if np.isnan(terrain.shade).mean() > 0.002:
        text = _("striped: undefined")
        canvas.tag(canvas.tag_area(canvas.area.topLeft() + QPointF(70, 16), text, 12), text, canvas.look.faint, 12)


Ground = FlatGround | ReliefGround
