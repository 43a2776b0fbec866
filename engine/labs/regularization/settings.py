"""What can be set in the regularization lab."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from engine.controls import Buttons, Choice, Number, Switch
from engine.data.settings import TEST_SHARE, DataSettings
from engine.models import ALPHA, DEGREE
from engine.text import N_

PENALTIES = {
    "lasso": N_("Lasso (L1)"),
    "ridge": N_("Ridge (L2)"),
    "elastic-net": N_("Elastic net"),
    "none": N_("None"),
}


class RegularizationSettings(DataSettings):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Data"): ("data", "target", "features", "degree"),
        N_("Penalty"): ("penalty", "mix", "alpha", "choose"),
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "data": ("target", "features", "alpha", "degree"),
        "target": ("features", "alpha"),
        "features": ("degree",),
    }

    show: Annotated[
        str,
        Switch(
            N_("View"),
            N_("One path, lasso beside ridge, or the geometry of two weights."),
            {"path": N_("Path"), "compare": N_("Lasso and ridge"), "geometry": N_("Geometry")},
        ),
    ] = "path"
    degree: Annotated[int | None, replace(DEGREE, low=1)] = None
    penalty: Annotated[
        str, Choice(N_("Penalty"), N_("What large weights cost: their sizes, their squares, or a mix."), PENALTIES)
    ] = "lasso"
    mix: Annotated[
        float, Number(N_("Lasso share"), N_("The share of L1 in the penalty: scikit-learn’s l1_ratio."), 0.01, 0.99)
    ] = 0.5
    alpha: Annotated[float | None, ALPHA] = None
    choose: Annotated[
        str,
        Buttons(
            N_("Choose by cross-validation"),
            N_("The alpha of least error, or the largest within one standard error of that. Test rows play no part."),
            {"by-hand": "", "best": N_("Best"), "one-se": N_("One s.e.")},
        ),
    ] = "by-hand"
    test_share: Annotated[float, TEST_SHARE] = 0.25
    folds: Annotated[
        int, Number(N_("Folds"), N_("The folds of the cross-validation on the training rows."), 2, 20, whole=True)
    ] = 5

    def takes_several_features(self) -> bool:
        return True

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied_by(changes)
        if changes.get("alpha") is not None:
            implied["choose"] = "by-hand"
        # The other two views need a penalty, and so does a choice of none need the first view.
        if changes.get("show", "path") != "path" and self.penalty == "none":
            implied["penalty"] = "lasso"
        if changes.get("show") == "geometry" != self.show:
            implied["alpha"] = None  # It fits two weights alone, and the old alpha may hardly move them.
        if changes.get("penalty") == "none":
            implied["show"] = "path"
        return implied

    def unused(self) -> set[str]:
        if self.penalty == "none":
            return {"mix", "alpha", "choose", "folds", "standardize"}
        return set() if self.penalty == "elastic-net" else {"mix"}
