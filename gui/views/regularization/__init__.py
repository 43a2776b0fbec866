"""Regularization: the paths, the errors, the fit and the weights, all tied to one alpha."""

from engine.labs.regularization.result import PathResult, RegularizationResult
from gui.plots.desk import Frame
from gui.plots.view import Tile, beside, stacked
from gui.views.regularization.errors import AlphaErrors, Curve, DegreeErrors, Predictions
from gui.views.regularization.paths import Paths, RivalPaths
from gui.views.regularization.weights import Geometry, RivalWeights, Weights


def arrange(frame: Frame[RegularizationResult]) -> Tile:
    result = frame.result
    fit = stacked((56, Curve if result.problem.has_curve else Predictions), (44, Weights))
    if not isinstance(result, PathResult):
        return beside((50, DegreeErrors), (50, fit))
    if result.rival:
        return beside((1, stacked((58, Paths), (42, Weights))), (1, stacked((58, RivalPaths), (42, RivalWeights))))
    paths = stacked((56, Paths), (44, AlphaErrors))
    return beside((52, Geometry), (48, paths)) if result.geometry else beside((56, paths), (44, fit))
