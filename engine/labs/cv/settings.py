"""What can be set in the cross-validation lab."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar

from engine import models
from engine.controls import Choice, Number, Switch, Toggle
from engine.data import sources
from engine.data.choice import any_target, default_target
from engine.data.settings import TEST_SHARE, DataSettings, data_control
from engine.data.table import GROUPS, Column
from engine.labs.cv.scoring import METRICS, Recipe
from engine.labs.cv.splits import MOST_FOLDS, SCHEMES, Scheme
from engine.settings import Offer
from engine.text import N_, _

ON_NUMBERS = ("polynomial", "ridge", "lasso", "knn", "tree")
ON_CLASSES = ("logistic", "knn", "tree")
# Each pitfall with data and a model that show it.
PITFALLS: dict[str, tuple[str, dict[str, Any]]] = {
    "sorted": (N_("Sorted rows"), {"data": "iris", "folds": 3, "model": "logistic", "keep": 0}),
    "groups": (N_("Groups on both sides"), {"data": "patients", "folds": 5, "model": "knn", "k": 3, "keep": 0}),
    "selection": (N_("Selecting features first"), {"data": "pure-noise", "folds": 5, "model": "logistic", "keep": 20}),
}


class CvSettings(DataSettings):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Pitfall"): ("pitfall",),
        N_("Data"): (
            "data",
            "target",
            "features",
        ),
        N_("Scheme"): ("scheme", "groups", "folds", "repeats", "test_share", "shuffle"),
        N_("Model"): ("model", "degree", "alpha", "k", "depth", "metric"),
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "data": ("target", "features", "groups", "model", "metric", "degree", "keep"),
        "target": ("features", "model", "metric", "degree"),
        "features": ("degree",),
        "scheme": ("test_share", "shuffle"),
    }

    show: Annotated[
        str,
        Switch(
            N_("View"),
            N_("The folds, the whole procedure, the spread of the estimate, or a pitfall."),
            {"folds": N_("Each fold"), "choose": N_("Choose"), "trust": N_("Trust"), "pitfall": N_("Pitfalls")},
        ),
    ] = "folds"
    pitfall: Annotated[
        str,
        Choice(
            N_("Pitfall"),
            N_("A mistake that makes the estimate wrong."),
            {name: title for name, (title, _changes) in PITFALLS.items()},
        ),
    ] = "sorted"
    data: Annotated[str, data_control(*sources.WITH_NUMBERS, *sources.WITH_CLASSES)] = "housing"
    groups: Annotated[str | None, GROUPS] = None
    scheme: Annotated[str, Choice(N_("Scheme"), N_("How the rows are divided."), SCHEMES)] = "kfold"
    folds: Annotated[
        int, Number(N_("Folds"), N_("How many parts the rows are cut into."), 2, MOST_FOLDS, whole=True, slider=(2, 20))
    ] = 10
    repeats: Annotated[
        int, Number(N_("Repeats"), N_("How often the rows are divided afresh."), 1, 50, whole=True, slider=(1, 20))
    ] = 5
    test_share: Annotated[
        float | None,
        replace(TEST_SHARE, help=N_("In hold-out, the rows to score on. In other schemes, test rows set aside first.")),
    ] = None
    shuffle: Annotated[bool | None, Toggle(N_("Shuffle"), N_("Mix the rows before dividing them."))] = None
    model: Annotated[
        str | None,
        Choice(
            N_("Model"),
            N_("What is fitted in each fold."),
            {name: models.TITLES[name] for name in (*ON_NUMBERS, "logistic")},
        ),
    ] = None
    degree: Annotated[int | None, models.DEGREE] = None
    alpha: Annotated[float, models.ALPHA] = 0.1
    k: Annotated[int, models.K] = 5
    depth: Annotated[int, models.DEPTH] = 3
    c: Annotated[float, models.C] = 1.0
    metric: Annotated[str | None, Choice(N_("Metric"), N_("How each fold is scored."), METRICS)] = None
    keep: Annotated[
        int,
        Number(
            N_("Features to keep"),
            N_("Keep only so many features, those most related to the target. 0 keeps all."),
            0,
            1000,
            whole=True,
            slider=(0, 50),
        ),
    ] = 0

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        follows: dict[str, Any] = {}
        is_built_in = "data" not in changes and self.data in sources.BUILT_IN
        if is_built_in and changes.get("show", self.show) == "pitfall" and {"show", "pitfall"} & set(changes):
            _title, follows = PITFALLS.get(changes.get("pitfall", self.pitfall), ("", {}))
        elif is_built_in and changes.get("scheme") == "group" and "groups" not in changes:
            follows = {"data": "patients"}
        elif is_built_in and changes.get("model") == "logistic":
            follows = self.suited_data(classes=True)
        return super().implied_by({**follows, **changes}) | follows

    def target_column(self) -> Column:
        if self.target:
            return super().target_column()
        if self.model in (None, "knn", "tree"):
            return any_target(self.table())
        return default_target(self.table(), classes=self.model == "logistic")

    def wants_classes(self) -> bool:
        if self.model not in (None, "knn", "tree"):
            return self.model == "logistic"
        return self.target_column().names_classes

    def takes_several_features(self) -> bool:
        return True

    def group_column(self) -> Column | None:
        name = self.table().roles.groups if self.groups is None else self.groups
        return self.table().column(name) if name else None

    def feature_columns(self) -> tuple[Column, ...]:
        columns, groups = super().feature_columns(), self.group_column()
        return tuple(column for column in columns if self.features or column is not groups) or columns

    def recipe(self) -> Recipe:
        name = self.model or ("logistic" if self.wants_classes() else "polynomial")
        degree = (5 if len(self.feature_columns()) == 1 else 1) if self.degree is None else self.degree
        return Recipe(models.Model(name, self.standardize, degree, self.alpha, self.k, self.depth, self.c), self.keep)

    def metric_name(self) -> str:
        return self.metric or ("accuracy" if self.wants_classes() else "mse")

    def scheme_in_use(self) -> Scheme:
        """In the view that ends with a test, some rows must be set aside for it."""
        is_holdout, share = "holdout" in self.scheme, self.test_share
        shuffle = is_holdout if self.shuffle is None else self.shuffle
        if self.show == "choose":
            held, aside = 0.3, 0.25 if share is None else share
        elif is_holdout or self.show == "trust":
            held, aside = 0.3 if share is None else share, 0.0
        else:
            held, aside = 0.3, share or 0.0
        return Scheme(self.scheme, self.folds, self.repeats, shuffle, held, aside, self.seed)

    def unused(self) -> set[str]:
        unused = {
            "holdout": {"folds", "repeats"},
            "repeated-holdout": {"folds", "shuffle"},
            "repeated": {"shuffle"},
            "time-series": {"repeats", "shuffle"},
            "loo": {"folds", "repeats", "shuffle"},
        }.get(self.scheme, {"repeats"})
        if self.show in ("trust", "pitfall"):
            unused = {"scheme", "repeats", "shuffle"} | ({"test_share"} if self.show == "pitfall" else set())
        wants_groups = self.pitfall == "groups" if self.show == "pitfall" else self.scheme == "group"
        unused |= set() if wants_groups else {"groups"}
        unused |= set() if self.show == "pitfall" else {"pitfall"}
        return unused | (models.unused_knobs(self.model) if self.model else set())

    def offers(self) -> dict[str, Offer]:
        offers = super().offers()
        offers["groups"] = Offer(self.groups or self.table().roles.groups, {"": _("None"), **offers["target"].options})
        return offers
