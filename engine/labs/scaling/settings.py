"""What can be set in the scaling lab."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from engine import models
from engine.controls import Choice, Numbers, Switch, Toggle
from engine.data.choice import any_target
from engine.data.settings import TEST_SHARE, DataSettings, data_control
from engine.data.table import Column
from engine.errors import InputError
from engine.settings import Offer
from engine.text import N_, _

METHODS = {"none": N_("None"), "min-max": N_("Min-max"), "z-score": N_("Z-score"), "robust": N_("Robust")}
# Features whose units differ widely.
_PAIRS = {"wine": ("alcohol", "proline"), "breast-cancer": ("mean smoothness", "mean area"), "diabetes": ("s5", "s1")}
_PLACES = ("outlier", "probe")


class ScalingSettings(DataSettings):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Data"): ("data", "target", "features", "test_share", "has_outlier"),
        N_("Scaling"): ("method", "refit", "k"),
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "data": ("target", "features", *_PLACES),
        "target": ("features", *_PLACES),
        "features": _PLACES,
    }

    show: Annotated[
        str,
        Switch(
            N_("View"),
            N_("What scaling does to the values, to gradient descent, and to nearest neighbours."),
            {"values": N_("Values"), "valley": N_("Descent"), "neighbours": N_("Neighbours")},
        ),
    ] = "values"
    data: Annotated[str, data_control("wine", "housing", "breast-cancer", "diabetes", "iris")] = "wine"
    test_share: Annotated[float, TEST_SHARE] = 0.25
    method: Annotated[
        str, Choice(N_("Scaling"), N_("What is subtracted from each feature, and what it is divided by."), METHODS)
    ] = "z-score"
    refit: Annotated[
        bool, Toggle(N_("Refit on the held-out rows"), N_("A mistake: the same value then means two different things."))
    ] = False
    has_outlier: Annotated[bool, Toggle(N_("Add an outlier"), N_("One more training row, which you can drag."))] = False
    outlier: Annotated[tuple[float, ...] | None, Numbers(N_("Outlier"), N_("Its two raw values."), 2)] = None
    probe: Annotated[
        tuple[float, ...] | None,
        Numbers(N_("New point"), N_("The raw values of the point whose neighbours are sought."), 2),
    ] = None
    k: Annotated[int, replace(models.K, high=50, log=False, slider=(1, 30))] = 9

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied_by(changes)
        if "standardize" in changes:
            implied["method"] = "z-score" if changes["standardize"] else "none"
        return implied | ({"has_outlier": True} if changes.get("outlier") else {})

    def target_column(self) -> Column:
        return super().target_column() if self.target else any_target(self.table())

    def wants_classes(self) -> bool:
        return self.target_column().names_classes

    def takes_several_features(self) -> bool:
        return True

    def takes_text(self) -> bool:
        return False

    def feature_columns(self) -> tuple[Column, ...]:
        if len(self.features) > 2:
            raise InputError(_("Choose one or two features, and not {count}.").format(count=len(self.features)))
        if self.data in _PAIRS and not self.features and not self.target:
            return tuple(map(self.table().column, _PAIRS[self.data]))
        return super().feature_columns()[:2]

    def offers(self) -> dict[str, Offer]:
        offers = super().offers()
        return offers | {"features": replace(offers["features"], most=2)}

    def unused(self) -> set[str]:
        unused = {"standardize"} | (set() if self.has_outlier else {"outlier"})
        unused |= set() if self.show == "values" and self.test_share else {"refit"}
        return unused if self.show == "neighbours" else unused | {"probe", "k"}
