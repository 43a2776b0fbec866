"""Feature scaling."""

from engine.labs.scaling.run import run
from engine.labs.scaling.settings import ScalingSettings
from engine.result import Example, Lab
from engine.text import N_

LAB = Lab(
    ScalingSettings,
    run,
    {
        "wine": Example(N_("Two very different units"), {}),
        "skew": Example(N_("The shape stays"), {"data": "housing", "test_share": 0.0}),
        "beyond": Example(N_("Min-max can pass 1"), {"data": "housing", "method": "min-max"}),
        "outlier": Example(N_("An outlier crushes min-max"), {"method": "min-max", "has_outlier": True}),
        "robust": Example(N_("Robust scaling shrugs"), {"method": "robust", "has_outlier": True}),
        "refit": Example(N_("Refitting on test rows"), {"method": "min-max", "refit": True, "test_share": 0.06}),
        "valley": Example(N_("A rounder valley"), {"data": "housing", "test_share": 0.0, "show": "valley"}),
        "neighbours": Example(N_("Other neighbours"), {"show": "neighbours"}),
    },
)
