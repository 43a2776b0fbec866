"""The race's surfaces that need no data, each with a view, a start and rates that make a good race."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from engine.box import Box, Point
from engine.descent.formula_surface import FormulaSurface
from engine.text import N_


@dataclass(frozen=True)
class Preset:
    title: str
    formula: str
    box: Box
    start: Point
    plain_rate: float
    steps: int
    # Where an optimizer's usual suggestion makes a poor race.
    rates: Mapping[str, float] = field(default_factory=dict)


PRESETS = {
    "bowl": Preset(
        N_("Bowl"), "(x^2/{condition:g} + y^2)/2", Box(-5, 5, -4, 4), (-4.2, 3.0), 0.5, 150, {"adadelta": 30}
    ),
    "rosenbrock": Preset(
        N_("Rosenbrock"),
        "(1 - x)^2 + 100(y - x^2)^2",
        Box(-2, 2, -1.2, 2.8),
        (-1.2, 1.9),
        0.001,
        1000,
        {"momentum": 0.001, "nesterov": 0.0007, "adam": 0.1, "adamw": 0.1, "adagrad": 1.0, "rmsprop": 0.006},
    ),
    "beale": Preset(
        N_("Beale"),
        "(1.5 - x + xy)^2 + (2.25 - x + xy^2)^2 + (2.625 - x + xy^3)^2",
        Box(-1, 4, -2.5, 2.5),
        (1.0, 1.5),
        0.01,
        400,
    ),
    "himmelblau": Preset(
        N_("Himmelblau"), "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", Box(-5, 5, -5, 5), (-0.4, -0.6), 0.003, 150
    ),
    "rastrigin": Preset(
        N_("Rastrigin"),
        "20 + x^2 + y^2 - 10cos(2pi x) - 10cos(2pi y)",
        Box(-2.8, 2.8, -2.8, 2.8),
        (-2.45, 2.4),
        0.0005,
        150,
        {"momentum": 0.006, "nesterov": 0.003, "adam": 0.7, "adamw": 0.7},
    ),
    "plateau": Preset(
        N_("Plateau"), "1 - exp(-(x^2 + 2y^2)/2)", Box(-4, 4, -4, 4), (-3.0, 1.5), 0.3, 300, {"momentum": 0.3}
    ),
    "double-well": Preset(
        N_("Double well"),
        "x^4 - 2x^2 + x/2 + y^2",
        Box(-1.9, 1.9, -1.7, 1.7),
        (1.5, 1.2),
        0.02,
        200,
        {"momentum": 0.03, "nesterov": 0.03},
    ),
}


@lru_cache(8)
def preset_surface(name: str, condition: float) -> FormulaSurface:
    preset = PRESETS[name]
    return FormulaSurface(preset.formula.format(condition=condition), preset.box, preset.start, preset.plain_rate)
