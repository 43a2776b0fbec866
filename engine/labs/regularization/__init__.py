"""Regularization: the path of the weights as the penalty grows."""

from engine.labs.regularization.run import run
from engine.labs.regularization.settings import RegularizationSettings
from engine.result import Example, Lab
from engine.text import N_

LAB = Lab(
    RegularizationSettings,
    run,
    {
        "lasso": Example(N_("Lasso keeps a few powers"), {"alpha": 0.01}),
        "lasso-strong": Example(N_("Strong lasso: a line"), {"alpha": 1.0}),
        "lasso-weak": Example(N_("Weak lasso"), {"alpha": 0.001}),
        "ridge": Example(N_("Ridge keeps them all"), {"penalty": "ridge", "alpha": 100.0}),
        "none": Example(N_("No penalty, degree 20"), {"penalty": "none"}),
        "parabola": Example(N_("No penalty, degree 2"), {"penalty": "none", "degree": 2}),
        "sine": Example(
            N_("Ridge: 20 weights, 18 rows"), {"data": "sine", "penalty": "ridge", "test_share": 0.7, "alpha": 0.001}
        ),
        "diabetes": Example(N_("Lasso selects features"), {"data": "diabetes", "seed": 3, "choose": "one-se"}),
        "compare": Example(N_("Lasso beside ridge"), {"data": "diabetes", "seed": 3, "alpha": 8.0, "show": "compare"}),
        "geometry": Example(
            N_("Why lasso gives zeros"),
            {"data": "diabetes", "features": ("bmi", "bp"), "alpha": 26.0, "show": "geometry"},
        ),
    },
)
