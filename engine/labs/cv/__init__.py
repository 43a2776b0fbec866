"""Cross-validation."""

from engine.labs.cv.run import run
from engine.labs.cv.settings import CvSettings
from engine.result import Example, Lab
from engine.text import N_

LAB = Lab(
    CvSettings,
    run,
    {
        "kfold": Example(N_("Ten folds"), {}),
        "line": Example(N_("Ten folds, degree 1"), {"degree": 1}),
        "wild": Example(N_("Degree 15 fails one fold"), {"degree": 15}),
        "holdout": Example(N_("Hold-out, 70/30"), {"scheme": "holdout"}),
        "loo": Example(N_("Leave one out"), {"scheme": "loo"}),
        "stratified": Example(N_("Stratified on iris"), {"data": "iris", "scheme": "stratified", "folds": 5}),
        "time": Example(N_("Time series"), {"data": "monthly-sales", "scheme": "time-series", "folds": 5, "degree": 1}),
        "choose": Example(N_("Choose, refit, test once"), {"show": "choose"}),
        "trust": Example(N_("How far to trust it"), {"show": "trust"}),
        "sorted": Example(N_("Pitfall: sorted rows"), {"show": "pitfall", "pitfall": "sorted"}),
        "groups": Example(N_("Pitfall: shared groups"), {"show": "pitfall", "pitfall": "groups"}),
        "selection": Example(N_("Pitfall: selecting first"), {"show": "pitfall", "pitfall": "selection"}),
    },
)
