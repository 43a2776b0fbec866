"""The confusion matrix and its curves."""

from engine.labs.classification.run import run
from engine.labs.classification.settings import THREE_CLASSES, ClassificationSettings
from engine.result import Example, Lab
from engine.text import N_

_IRIS = {"data": "iris", "standardize": False}

LAB = Lab(
    ClassificationSettings,
    run,
    {
        "disease": Example(N_("A screening test"), {}),
        "rarer": Example(
            N_("Ten times rarer"),
            {"cases": 5000, "positive_share": 0.02, "pin": True, "pinned": ClassificationSettings(cases=5000)},
        ),
        "cancer": Example(
            N_("Breast cancer"),
            {"data": "breast-cancer", "features": ("mean radius", "mean texture"), "show": "threshold"},
        ),
        "versicolor": Example(N_("Iris: versicolor or not"), _IRIS),
        "separable": Example(N_("Iris: no trade-off"), _IRIS | {"positive": ("versicolor", "virginica")}),
        "moons": Example(N_("A curved boundary"), {"data": "moons", "model": "svm", "show": "threshold"}),
        "ties": Example(N_("A tree ties its scores"), {"data": "moons", "model": "tree", "depth": 2}),
        "cost": Example(N_("A miss costs five alarms"), {"choose": "cost", "show": "threshold"}),
        "pairs": Example(N_("What AUC means"), {"show": "pairs", "separation": 0.9}),
        "classes": Example(N_("Three classes"), THREE_CLASSES | {"test_share": 0.5, "show": "classes"}),
    },
)
