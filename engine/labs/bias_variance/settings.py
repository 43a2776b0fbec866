"""What can be set in the bias and variance lab."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from engine import models
from engine.controls import Choice, Number, Numbers, Switch, Toggle
from engine.data import sources
from engine.data.settings import TEST_SHARE, DataSettings, data_control
from engine.text import N_

MOST_ROWS = 1000


class BiasVarianceSettings(DataSettings):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Data"): ("data", "target", "features", "noise", "rows"),
        N_("Model"): ("model", "degree", "alpha", "k", "depth", "irrelevant", "better"),
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "data": ("target", "features", "probes"),
        "target": ("features", "probes"),
        "features": ("probes",),
        "model": ("degree",),
    }
    cosmetic = frozenset({"probes"})

    show: Annotated[
        str,
        Switch(
            N_("View"),
            N_("The error against the model’s complexity, or against the number of rows."),
            {"complexity": N_("Complexity"), "learning": N_("Learning curve")},
        ),
    ] = "complexity"
    data: Annotated[str, data_control(*sources.CURVES, "housing", "diabetes")] = "sine"
    noise: Annotated[
        float, Number(N_("Noise σ"), N_("The standard deviation of the noise in y."), 0, 100, slider=(0, 1))
    ] = 0.4
    rows: Annotated[
        int | None, Number(N_("Rows"), N_("The size of each training set."), 3, MOST_ROWS, log=True, whole=True)
    ] = None
    model: Annotated[
        str,
        Choice(
            N_("Model"),
            N_("What is fitted to each training set."),
            {name: models.TITLES[name] for name in ("polynomial", "ridge", "knn", "tree")},
        ),
    ] = "polynomial"
    degree: Annotated[int | None, models.DEGREE] = None
    alpha: Annotated[float, models.ALPHA] = 0.01
    k: Annotated[int, models.K] = 5
    depth: Annotated[int, models.DEPTH] = 3
    irrelevant: Annotated[
        int, Number(N_("Irrelevant features"), N_("Extra features that are pure chance."), 0, 20, whole=True)
    ] = 0
    better: Annotated[
        bool, Toggle(N_("Add a better feature"), N_("Give the model one feature with the shape of the true function."))
    ] = False
    random_x: Annotated[
        bool,
        Toggle(N_("Random x"), N_("Draw x afresh for each set. Otherwise x is evenly spaced, and only the noise is.")),
    ] = False
    probes: Annotated[
        tuple[float, ...] | None, Numbers(N_("Dartboard x"), N_("The two x at which the darts measure the error."), 2)
    ] = None
    test_share: Annotated[float, TEST_SHARE] = 0.25

    @property
    def is_truth_known(self) -> bool:
        return self.data in sources.CURVES

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        changes_kind = (changes.get("data", self.data) in sources.CURVES) != self.is_truth_known
        return super().implied_by(changes) | ({"rows": None} if changes_kind else {})

    def model_in_use(self) -> models.Model:
        degree = {"ridge": 12}.get(self.model, 3) if self.degree is None else self.degree
        return models.Model(self.model, True, max(degree, self.model == "ridge"), self.alpha, self.k, self.depth)

    def unused(self) -> set[str]:
        unused = (models.unused_knobs(self.model) - {"c"}) | {"standardize"}
        if self.model != "polynomial" or not self.is_truth_known:
            unused |= {"irrelevant", "better"}
        return unused | ({"target", "features", "test_share"} if self.is_truth_known else {"noise", "random_x"})
