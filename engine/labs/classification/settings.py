"""What can be set in the classification lab."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from engine import models
from engine.controls import Buttons, Choice, Hidden, Number, Switch, Toggle
from engine.data import generators, sources
from engine.data.choice import default_target, likely_scores
from engine.data.settings import TEST_SHARE, DataSettings, data_control
from engine.data.table import POSITIVE, SCORES, Column, Table
from engine.settings import Offer
from engine.text import N_, _

_GENERATOR = {"separation", "positive_share", "cases"}
FITTING = {"model", "features", "standardize", "test_share", "k", "depth", "c"}

# With its petals too, iris leaves no mistakes to look at.
THREE_CLASSES = {"data": "iris", "features": ("sepal length (cm)", "sepal width (cm)")}


class ClassificationSettings(DataSettings):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Data"): ("data", "target", "features", "separation", "positive_share", "cases", "model", "k", "depth"),
        N_("Decision"): ("threshold", "choose", "miss_cost", "positive", "pin"),
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "data": ("target", "features", "scores", "positive", "threshold"),
        "target": ("features", "scores", "positive", "threshold"),
        "scores": ("threshold",),
        "model": ("threshold",),
    }
    cosmetic = frozenset({"layout", "cells", "all_metrics"})

    show: Annotated[
        str,
        Switch(
            N_("View"),
            N_("The curves, everything against the threshold, what AUC means, or all classes at once."),
            {"curves": N_("Curves"), "threshold": N_("Threshold"), "pairs": N_("AUC"), "classes": N_("All classes")},
        ),
    ] = "curves"
    data: Annotated[str, data_control("two-classes", "moons", "breast-cancer", "iris", "wine")] = "two-classes"
    separation: Annotated[
        float, Number(N_("Separation"), N_("How many standard deviations apart the classes lie."), -2, 6)
    ] = 1.8
    positive_share: Annotated[
        float,
        Number(N_("Share of sick"), N_("How common the disease is."), 0.0001, 0.99, percent=True, slider=(0.01, 0.99)),
    ] = 0.2
    cases: Annotated[
        int,
        Number(N_("Cases"), N_("How many people are tested."), 2, 1_000_000, log=True, whole=True, slider=(10, 1e6)),
    ] = 200
    scores: Annotated[str | None, SCORES] = None
    model: Annotated[
        str,
        Choice(
            N_("Model"),
            N_("What is fitted on the training rows and scores the held-out ones."),
            {name: models.TITLES[name] for name in ("logistic", "knn", "tree", "svm")},
        ),
    ] = "logistic"
    k: Annotated[int, models.K] = 5
    depth: Annotated[int, models.DEPTH] = 3
    c: Annotated[float, models.C] = 1.0
    test_share: Annotated[float, TEST_SHARE] = 0.25
    positive: Annotated[tuple[str, ...], POSITIVE] = ()
    threshold: Annotated[
        float | None, Number(N_("Threshold"), N_("A score at or above this is called positive."), -1e35, 1e35)
    ] = None
    choose: Annotated[
        str,
        Buttons(
            N_("Jump to"),
            N_("The best threshold for these cases. On new cases it will do a little worse."),
            {"by-hand": "", "f1": N_("Best F1"), "cost": N_("Least cost")},
        ),
    ] = "by-hand"
    miss_cost: Annotated[
        float,
        Number(N_("Cost of a miss"), N_("What one false negative costs."), 1e-3, 1e6, log=True, slider=(0.1, 100)),
    ] = 5.0
    alarm_cost: Annotated[
        float,
        Number(
            N_("Cost of a false alarm"), N_("What one false positive costs."), 1e-3, 1e6, log=True, slider=(0.1, 100)
        ),
    ] = 1.0
    pin: Annotated[bool, Toggle(N_("Pin these curves"), N_("Keep them in view, to compare with the next."))] = False
    pinned: Annotated["ClassificationSettings | None", Hidden("", "")] = None
    layout: Annotated[
        str,
        Choice(
            N_("Matrix layout"),
            N_("Textbooks put TP top left. scikit-learn puts TN there."),
            {"textbook": N_("TP top left"), "scikit-learn": N_("TN top left")},
        ),
    ] = "textbook"
    cells: Annotated[
        str,
        Choice(
            N_("Matrix cells"),
            N_("Counts, or shares that add up to 100 % along a row or a column."),
            {"counts": N_("Counts"), "actual": N_("Shares of each row"), "predicted": N_("Shares of each column")},
        ),
    ] = "counts"
    all_metrics: Annotated[
        bool, Toggle(N_("More metrics"), N_("Add specificity, false positive rate, balanced accuracy and MCC."))
    ] = False

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        follows: dict[str, Any] = {}
        if (
            changes.get("show") == "classes"
            and "data" not in changes
            and self.data in ("two-classes", "moons", "breast-cancer")
        ):
            follows = dict(THREE_CLASSES) if {"target", "features"}.isdisjoint(changes) else {"data": "iris"}
        implied = super().implied_by({**follows, **changes}) | follows
        if "model" in changes or changes.get("features"):
            implied["scores"] = ""
        if changes.get("threshold") is not None:
            implied["choose"] = "by-hand"
        if changes.get("pin", self.pin) != self.pin:
            implied["pinned"] = self.replace(show="curves") if changes["pin"] else None
        return implied

    def sources(self) -> set[str]:
        return {self.data} | (self.pinned.sources() if self.pinned else set())

    def wants_classes(self) -> bool:
        return True

    def table(self) -> Table:
        if self.data == "two-classes":
            return generators.two_classes(self.seed, self.cases, self.positive_share, self.separation)
        return super().table()

    def target_column(self) -> Column:
        if self.target or not self.scores:
            return super().target_column()
        return default_target(self.table(), True, self.table().column(self.scores))

    def score_column(self) -> Column | None:
        if self.scores is not None:
            return self.table().column(self.scores) if self.scores else None
        return None if self.features else likely_scores(self.table(), self.target_column())

    def uses_default_features(self) -> bool:
        return not self.features and not self.score_column()

    def feature_columns(self) -> tuple[Column, ...]:
        if scores := self.score_column():
            scores.numbers()
        return (scores,) if scores else super().feature_columns()

    def takes_several_features(self) -> bool:
        return not self.scores

    def model_in_use(self) -> models.Model:
        return models.Model(self.model, self.standardize, k=self.k, depth=self.depth, c=self.c)

    def unused(self) -> set[str]:
        unused = models.unused_knobs(self.model) & {"k", "depth", "c"}
        unused |= {"target"} if self.data == "two-classes" else _GENERATOR
        if self.scores:
            unused |= FITTING
        if self.choose != "cost":
            unused |= {"miss_cost", "alarm_cost"}
        if self.show == "classes":
            return unused | {
                "threshold",
                "choose",
                "positive",
                "pin",
                "layout",
                "all_metrics",
                "miss_cost",
                "alarm_cost",
            }
        if self.show == "pairs":
            return unused | {"threshold", "choose", "layout", "cells", "all_metrics", "miss_cost", "alarm_cost"}
        return unused

    def offers(self) -> dict[str, Offer]:
        offers = super().offers()
        numeric = self.table().titles(column for column in self.table().columns if column.is_numeric)
        offers["scores"] = Offer(options={"": _("None: fit a model"), **numeric})
        return offers

    def described(self) -> str:
        """A few words that tell this curve from a pinned one."""
        if self.data == "two-classes":
            return _("{share:g} % sick, separation {separation:g}").format(
                share=100 * self.positive_share, separation=self.separation
            )
        source = _(sources.BUILT_IN[self.data]) if self.data in sources.BUILT_IN else ""
        scores = self.score_column()
        return " · ".join(
            filter(None, [source, self.table().title(scores.name) if scores else _(models.TITLES[self.model])])
        )
