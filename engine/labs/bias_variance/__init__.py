"""Bias, variance and noise."""

from engine.labs.bias_variance.run import run
from engine.labs.bias_variance.settings import BiasVarianceSettings
from engine.result import Example, Lab
from engine.text import N_

LAB = Lab(
    BiasVarianceSettings,
    run,
    {
        "balanced": Example(N_("About right"), {}),
        "steady-right": Example(N_("Low bias, low variance"), {"degree": 5, "rows": 300}),
        "steady-wrong": Example(N_("High bias, low variance"), {"degree": 1, "rows": 300}),
        "scattered-right": Example(N_("Low bias, high variance"), {"degree": 12, "noise": 0.6}),
        "scattered-wrong": Example(N_("High bias, high variance"), {"degree": 1, "rows": 6, "noise": 0.8}),
        "more-rows": Example(N_("Remedy: more rows"), {"degree": 12, "rows": 100, "show": "learning"}),
        "penalty": Example(N_("Remedy: a penalty"), {"model": "ridge", "alpha": 0.001}),
        "fewer-features": Example(N_("Irrelevant features"), {"irrelevant": 15, "rows": 30}),
        "better-feature": Example(N_("Remedy: a better feature"), {"degree": 1, "better": True}),
        "knn": Example(N_("k-NN with k = 1"), {"model": "knn", "k": 1}),
        "tree": Example(N_("A tree on a step"), {"data": "step", "model": "tree", "depth": 2}),
        "real": Example(N_("Real data: the bootstrap"), {"data": "housing", "degree": 5}),
    },
)
