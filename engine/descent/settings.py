"""The settings that the race and the saddle share."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated, Any

from engine.box import Box, Point
from engine.controls import Number, Numbers, Pick, Switch
from engine.descent.formula import FormulaText
from engine.descent.formula_surface import FormulaSurface
from engine.descent.relief import Camera
from engine.descent.runner import RATE, ROSTER, SCHEDULE, Runner, roster
from engine.descent.surface import Surface
from engine.errors import InputError
from engine.settings import Settings
from engine.text import N_, _

CAMERA = Camera(N_("Camera"), N_("Turn and tilt in degrees, and zoom. Drag the surface, or scroll over it."), 3)
FORMULA = FormulaText(N_("Formula"), N_("A surface in x and y, such as x^2 - y^2 + sin(3x). Powers take ^ or **."))
STEPS = Number(
    N_("Steps"), N_("How many updates each runner makes."), 1, 1_000_000, log=True, whole=True, slider=(10, 5000)
)


@dataclass(frozen=True, eq=False)
class ViewRange(Numbers):
    def check(self, value: tuple[float, ...]) -> None:
        super().check(value)
        box = Box(*value)
        if min(box.width, box.height) < max(1e-9, 1e-9 * max(map(abs, box))):
            raise self.refusal(_("x from, x to, y from, y to, each pair rising"), self.show(value))


class DescentSettings(Settings):
    cosmetic = frozenset({"show", "camera", "inspect"})

    show: Annotated[str, Switch(N_("View"), N_("From above, or in relief."), {"2d": N_("2D"), "3d": N_("3D")})] = "2d"
    camera: Annotated[tuple[float, ...], CAMERA] = (-20.0, 50.0, 1.0)
    inspect: Annotated[
        str, Pick(N_("Take a step apart"), N_("The runner whose next update is shown when paused. Or click its row."))
    ] = ""
    surface: str  # Each lab declares its own choice.
    formula: Annotated[str, FORMULA] = "x^2/2 + y^2 + sin(3x)"
    view: Annotated[tuple[float, ...], ViewRange(N_("View range"), N_("x from, x to, y from, y to."), 4)] = (
        -3.0,
        3.0,
        -3.0,
        3.0,
    )
    runners: Annotated[tuple[Runner, ...], ROSTER] = roster("batch,momentum,adam")
    rate: Annotated[float | None, RATE] = None
    schedule: Annotated[str, SCHEDULE] = "constant"
    start: Annotated[
        tuple[float, ...] | None,
        Numbers(N_("Start"), N_("Where all runners begin: x, y, or for a fit w, b. You can also drag it."), 2),
    ] = None

    def has_rows(self) -> bool:
        return False

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        # Giving a formula selects it, with all that a change of surface brings.
        chosen = {"surface": "formula"} if "formula" in changes else {}
        implied = super().implied_by({**chosen, **changes}) | chosen
        # A rate or a schedule for all replaces the runners' own, and so does a return to the suggested rates.
        shared = {name: None for name in ("rate", "schedule") if name in changes or name in implied}
        if shared:
            implied["runners"] = tuple(runner.replace(**shared) for runner in self.runners)
        return implied

    def unused(self) -> set[str]:
        unused = set() if self.surface == "formula" else {"formula", "view"}
        return unused if self.show == "3d" else unused | {"camera"}

    def own_surface(self) -> FormulaSurface:
        return _own_surface(self.formula, Box(*self.view))

    @staticmethod
    def checked_start(surface: Surface, start: tuple[float, ...]) -> Point:
        x, y = start
        if not surface.has_value((x, y)):
            raise InputError(_("The surface is undefined at the start. Move the start to where it has a value."))
        return float(x), float(y)


@lru_cache(4)
def _own_surface(formula: str, box: Box) -> FormulaSurface:
    return FormulaSurface(formula, box)
