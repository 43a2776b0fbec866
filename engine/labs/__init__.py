"""The registry of labs. Each module is imported only when its lab is wanted."""

import importlib
from typing import TYPE_CHECKING

from engine.text import N_

if TYPE_CHECKING:
    from engine.result import Lab

TITLES = {
    "race": N_("Optimizer race"),
    "saddle": N_("Saddle point"),
    "scaling": N_("Scaling"),
    "regression": N_("Regression metrics"),
    "bias-variance": N_("Bias and variance"),
    "regularization": N_("Regularization"),
    "cv": N_("Cross-validation"),
    "classification": N_("Classification"),
}


def load_lab(name: str) -> "Lab":
    lab: Lab = importlib.import_module(f"engine.labs.{name.replace('-', '_')}").LAB
    return lab
