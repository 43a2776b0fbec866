"""The models that several labs fit. Whatever is learned from data, scaling included, sees only training rows."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.controls import Number
from engine.errors import InputError
from engine.libraries import sklearn
from engine.linear.design import Design, check_size
from engine.linear.least_squares import LeastSquares
from engine.linear.penalties import make_penalty
from engine.scaling import Scaler
from engine.text import N_, _

TITLES = {
    "polynomial": N_("Polynomial"),
    "ridge": N_("Ridge"),
    "lasso": N_("Lasso"),
    "knn": N_("k-NN"),
    "tree": N_("Tree"),
    "logistic": N_("Logistic regression"),
    "svm": N_("SVM"),
}
# The settings that each model takes. The first decides how complex it is.
KNOBS = {
    "polynomial": ("degree",),
    "ridge": ("alpha", "degree"),
    "lasso": ("alpha", "degree"),
    "knn": ("k",),
    "tree": ("depth",),
    "logistic": ("c",),
    "svm": ("c",),
}
KNOB_NAMES = {"degree": N_("degree"), "alpha": N_("alpha"), "k": N_("k"), "depth": N_("depth"), "c": N_("C")}
DEGREE = Number(N_("Degree"), N_("The highest power of each feature."), 0, 20, whole=True)
ALPHA = Number(N_("Alpha"), N_("The strength of the penalty."), 1e-80, 1e80, log=True, slider=(1e-4, 1e3))
K = Number(N_("Neighbours k"), N_("How many of the nearest rows vote."), 1, 500, log=True, whole=True, slider=(1, 50))
DEPTH = Number(N_("Depth"), N_("How many questions the tree may ask in a row."), 1, 12, whole=True)
C = Number(N_("C"), N_("The inverse of the penalty: a larger C fits more closely."), 1e-4, 1e4, log=True)
MOST_SVM_ROWS = 20_000

# An unfinished fit is reported in the notes. The filter is set once, since it is shared by all threads.
warnings.filterwarnings("ignore", message="lbfgs failed to converge")
warnings.filterwarnings("ignore", message="The number of unique classes is greater")


@dataclass(frozen=True)
class Model:
    name: str
    standardize: bool = True
    degree: int = 1
    alpha: float = 1.0
    k: int = 5
    depth: int = 3
    c: float = 1.0

    @property
    def gives_probabilities(self) -> bool:
        return self.name in ("knn", "tree")


def unused_knobs(name: str) -> set[str]:
    return {"degree", "alpha", "k", "depth", "c"} - set(KNOBS.get(name, ()))


@dataclass(frozen=True, eq=False)
class Fitted:
    predict: Callable[[Floats], Floats]
    # For classes: a column for each, higher where the class is likelier.
    scores: Callable[[Floats], Floats] | None = None
    converged: bool = True


def fit_numbers(model: Model, x: Floats, y: Floats) -> Fitted:
    if model.name in ("knn", "tree"):
        scaler = Scaler.fit(x, model.standardize)
        estimator = _estimator(model, x, "Regressor").fit(scaler(x), y)
        return Fitted(lambda points: estimator.predict(scaler(points)))
    check_size(len(x), x.shape[1] * model.degree)
    if model.name == "polynomial" or model.degree == 0:
        return Fitted(LeastSquares.fit(x, y, model.degree).predict)
    design = Design.of(x, y, model.degree, model.standardize)
    weights = make_penalty(model.name, design).solve(model.alpha)
    return Fitted(lambda points: design.predict(points, weights))


def fit_classes(model: Model, x: Floats, y: Floats, classes: int) -> Fitted:
    """`y` holds places from 0. A class that training never saw gets the lowest possible score."""
    seen = np.unique(y).astype(np.intp)
    if len(seen) < 2:
        raise InputError(_("The training rows are all of one class, so there is nothing to tell apart."))
    scaler = Scaler.fit(x, model.standardize)
    estimator = _estimator(model, x, "Classifier", len(seen)).fit(scaler(x), y)

    def scores(points: Floats) -> Floats:
        # Decision scores, since saturated probabilities tie. But of several logits, one alone means nothing.
        chances = model.gives_probabilities or (model.name == "logistic" and len(seen) > 2)
        found = (estimator.predict_proba if chances else estimator.decision_function)(scaler(points))
        columns = np.full((len(points), classes), 0.0 if chances else -1e30)
        columns[:, seen] = found if found.ndim == 2 else np.column_stack([-found, found])
        return columns

    converged = model.name != "logistic" or estimator.n_iter_.max() < estimator.max_iter
    return Fitted(lambda points: estimator.predict(scaler(points)), scores, converged)


def check_neighbours(k: int, rows: int) -> None:
    if k > rows:
        raise InputError(_("k is {k}, but there are only {rows} training rows.").format(k=k, rows=rows))


def _estimator(model: Model, x: Floats, task: str, classes: int = 0) -> Any:
    rows, features = x.shape
    match model.name:
        case "knn":
            check_neighbours(model.k, rows)
            return getattr(sklearn("neighbors"), f"KNeighbors{task}")(model.k)
        case "tree":
            return getattr(sklearn("tree"), f"DecisionTree{task}")(max_depth=model.depth, random_state=0)
        case "svm" if rows > MOST_SVM_ROWS:
            message = _("An SVM can train on {most} rows at most. Choose another model, or hold out more.")
            raise InputError(message.format(most=MOST_SVM_ROWS))
        case "svm":
            return sklearn("svm").SVC(C=model.c)
    return sklearn("linear_model").LogisticRegression(C=model.c, max_iter=logistic_iterations(rows, features, classes))


def logistic_iterations(rows: int, features: int, classes: int) -> int:
    """Unscaled features need thousands. A fit cannot be cancelled, so large ones get fewer."""
    return min(max(300_000_000 // (rows * classes * (features + 20)), 100), 10_000)
