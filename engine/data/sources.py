"""Where a table comes from: the built-in data sets, the generators, or the user."""

import re
from functools import cache
from itertools import chain, count

import numpy as np

import resources
from engine.data.generators import GENERATORS, TRUTHS
from engine.data.table import Column, Roles, Table
from engine.errors import InputError
from engine.libraries import sklearn
from engine.text import N_, _

BUILT_IN = {
    "housing": N_("Housing"),
    "diabetes": N_("Diabetes"),
    "iris": N_("Iris"),
    "breast-cancer": N_("Breast cancer"),
    "wine": N_("Wine"),
    "sine": N_("Noisy sine"),
    "line": N_("Noisy line"),
    "parabola": N_("Noisy parabola"),
    "bump": N_("Noisy bump"),
    "step": N_("Noisy step"),
    "few": N_("A few points"),
    "zigzag": N_("Zigzag of twenty rows"),
    "monthly-sales": N_("Monthly sales"),
    "two-classes": N_("Two overlapping classes"),
    "moons": N_("Two moons"),
    "patients": N_("Repeated patients"),
    "pure-noise": N_("Pure noise"),
}
CURVES = tuple(TRUTHS)
WITH_NUMBERS = ("housing", "diabetes", *CURVES, "few", "zigzag", "monthly-sales")
WITH_CLASSES = ("breast-cancer", "iris", "wine", "moons", "two-classes", "patients", "pure-noise")
ABOUT = {
    "housing": N_(
        "Boston, 1978 (Harrison and Rubinfeld): medv is the median home value in $1000s, and lstat the "
        "% of “lower status” residents, in that study’s dated words."
    ),
    "diabetes": N_("Diabetes patients (Efron, Hastie, Johnstone and Tibshirani, 2004)."),
    "iris": N_("Flowers of three species, measured by Anderson (Fisher, 1936)."),
    "breast-cancer": N_("Biopsies from Wisconsin (Wolberg, Street and Mangasarian, 1995)."),
    "wine": N_("Italian wines from three cultivars (Forina and colleagues)."),
    "sine": N_("y is sin(2πx) plus noise."),
    "line": N_("y is 2x − 1 plus noise."),
    "parabola": N_("y is 8(x − ½)² − 1 plus noise."),
    "bump": N_("y is a narrow bell curve plus noise."),
    "step": N_("y jumps from −0.8 to 0.8 at x = 0.4, plus noise."),
    "few": N_("Invented marks against hours of study."),
    "zigzag": N_("y = 2x + 1, half a unit above and below by turns."),
    "monthly-sales": N_("Invented sales over six years, in order of time."),
    "two-classes": N_("Invented test scores of sick and healthy people."),
    "moons": N_("Two invented classes that no straight line separates."),
    "patients": N_("30 invented patients, each measured 6 times. The features say nothing about the outcome."),
    "pure-noise": N_("2,000 random features and a random label: there is nothing to learn."),
}
# The name of the target, the feature to plot against, and the class that makes a good positive.
_SUGGESTIONS = {
    "diabetes": (N_("progression"), "bmi", ""),
    "iris": (N_("species"), N_("petal length (cm)"), N_("versicolor")),
    "breast-cancer": (N_("diagnosis"), N_("mean radius"), N_("malignant")),
    "wine": (N_("cultivar"), N_("alcohol"), "class_1"),
}
# The other names of scikit-learn's that the examples show.
SHOWN_NAMES = (
    *(N_("petal width (cm)"), N_("sepal length (cm)"), N_("sepal width (cm)"), N_("setosa"), N_("virginica")),
    *(N_("benign"), N_("mean texture"), N_("mean smoothness"), N_("mean area"), N_("proline")),
    *(N_("class_0"), N_("class_1"), N_("class_2")),
)

# The user's tables, by name. Settings hold only the name, so no shared file can make the app read another.
opened: dict[str, Table] = {}


def load(source: str, seed: int) -> Table:
    if source == "housing":
        return _housing()
    if source in _SUGGESTIONS:
        return _from_sklearn(source)
    if source in GENERATORS:
        return GENERATORS[source](seed)
    if (table := opened.get(source)) is None:
        raise InputError(_("The table “{name}” is not open. Open it, or choose other data.").format(name=source))
    return table


def offer(name: str, table: Table) -> str:
    """Returns the name under which it is on offer. A changed file gets a new one, so that undo can go back."""
    for key in chain([name], (f"{name} ({copy})" for copy in count(2))):
        if key not in BUILT_IN and (opened.setdefault(key, table) is table or opened[key].is_like(table)):
            break
    return key


def versions(name: str) -> list[str]:
    """The tables that came from a file of this name, the latest last."""
    return [key for key in opened if re.fullmatch(rf"{re.escape(name)}( \(\d+\))?", key)]


@cache
def _housing() -> Table:
    lstat, medv = np.loadtxt(resources.FOLDER / "data" / "housing.csv", delimiter=",", skiprows=1).T
    return Table((Column("lstat", lstat), Column("medv", medv)))


@cache
def _from_sklearn(name: str) -> Table:
    loader = getattr(sklearn("datasets"), f"load_{name.replace('-', '_')}")
    bunch = loader(scaled=False) if name == "diabetes" else loader()
    target, feature, positive = _SUGGESTIONS[name]
    features = [Column(str(name), values) for name, values in zip(bunch.feature_names, bunch.data.T, strict=True)]
    labels = tuple(map(str, bunch.get("target_names", ())))
    columns = (*features, Column(target, bunch.target.astype(float), labels))
    return Table(columns, roles=Roles(positive=(positive,) if positive else ()), feature=feature)
