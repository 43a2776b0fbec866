"""Regression metrics: points to drag, errors as sticks or squares, and the sums of squares."""

from engine.labs.regression.result import RegressionResult
from gui.plots.desk import Frame
from gui.plots.view import Tile, beside, stacked
from gui.views.regression.points import ErrorSum, Points, RegressionSum, TotalSum
from gui.views.regression.scores import Bars, Residuals, Scores


def arrange(frame: Frame[RegressionResult]) -> Tile:
    if frame.result.settings.show == "sums":
        return stacked(
            (56, beside((1, TotalSum), (1, RegressionSum), (1, ErrorSum))), (44, beside((57, Bars), (43, Scores)))
        )
    return beside((59, Points), (41, stacked((52, Scores), (48, Residuals))))
