"""The metrics of regression."""

from engine.labs.regression.run import run
from engine.labs.regression.settings import RegressionSettings
from engine.result import Example, Lab
from engine.text import N_

LAB = Lab(
    RegressionSettings,
    run,
    {
        "squares": Example(N_("Least squares"), {}),
        "own": Example(N_("Try to beat the best fit"), {"line": (2.0, 48.0)}),
        "outlier": Example(N_("One outlier"), {"moved": (16, 3.0, 92.0)}),
        "sums": Example(N_("SST = SSR + SSE"), {"show": "sums"}),
        "lasso": Example(N_("Lasso: the sums fail"), {"data": "housing", "degree": 20, "alpha": 1.0, "show": "sums"}),
        "negative": Example(N_("A negative R²"), {"line": (-2.0, 66.0), "show": "sums"}),
        "overfit": Example(N_("Too high a degree"), {"degree": 9, "show": "sticks"}),
        "housing": Example(N_("A curve in the residuals"), {"data": "housing", "show": "sticks"}),
    },
)
