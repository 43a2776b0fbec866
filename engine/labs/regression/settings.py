"""What can be set in the regression metrics lab."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, ClassVar

from engine import models
from engine.controls import Numbers, Switch, Toggle
from engine.data import sources
from engine.data.settings import TEST_SHARE, DataSettings, data_control
from engine.text import N_, _

_BY_HAND = ("moved", "removed", "line")


@dataclass(frozen=True, eq=False)
class Triples(Numbers):
    def check(self, value: tuple[float, ...]) -> None:
        super().check(value)
        if len(value) % 3 or not all(0 <= row < 1e9 and row == int(row) for row in value[::3]):
            raise self.refusal(_("threes of row, x, y"), self.show(value))


class RegressionSettings(DataSettings):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Data"): ("data", "target", "features", "test_share"),
        N_("Model"): ("degree", "own", "line"),
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "data": ("target", "features", "own", *_BY_HAND),
        "target": ("features", *_BY_HAND),
        "features": _BY_HAND,
    }

    show: Annotated[
        str,
        Switch(
            N_("View"),
            N_("Errors as lengths, errors as areas, or the three sums of squares."),
            {"sticks": N_("Sticks"), "squares": N_("Squares"), "sums": N_("Sums")},
        ),
    ] = "squares"
    data: Annotated[str, data_control(*sources.WITH_NUMBERS)] = "few"
    test_share: Annotated[float, TEST_SHARE] = 0.25
    degree: Annotated[int, models.DEGREE] = 1
    own: Annotated[bool, Toggle(N_("Judge my own line"), N_("Drag a line of your own against the best fit."))] = False
    line: Annotated[tuple[float, ...] | None, Numbers(N_("Slope, intercept"), N_("Your own line."), 2)] = None
    alpha: Annotated[
        float,
        replace(models.ALPHA, label=N_("Lasso alpha"), help=N_("Above 0, the fit is no longer least squares."), low=0),
    ] = 0.0
    moved: Annotated[
        tuple[float, ...],
        Triples(N_("Moved points"), N_("Row from 0, x, y, for each. A row past the last adds a training point."), None),
    ] = ()
    removed: Annotated[tuple[float, ...], Numbers(N_("Deleted points"), N_("Their rows, from 0."), None)] = ()

    def takes_several_features(self) -> bool:
        return True

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        return super().implied_by(changes) | ({"own": True} if changes.get("line") else {})

    def tucked(self) -> set[str]:
        return super().tucked() - {"features"}

    def unused(self) -> set[str]:
        return {"standardize"} | (set() if self.own else {"line"})

    def moves(self) -> dict[int, tuple[float, float]]:
        return {int(row): (x, y) for row, x, y in zip(self.moved[::3], self.moved[1::3], self.moved[2::3], strict=True)}

    def moving(self, row: int, x: float, y: float) -> dict[str, Any]:
        """The edit that puts this row there."""
        return {"moved": tuple(part for key, place in (self.moves() | {row: (x, y)}).items() for part in (key, *place))}
