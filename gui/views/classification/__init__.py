"""Classification: one threshold, and everything that it drives."""

from engine.labs.classification.result import ClassesResult, PairsResult, ThresholdResult
from engine.result import Result
from gui.plots.desk import Frame
from gui.plots.view import Tile, beside, stacked
from gui.views.classification.cases import Boundary, Cases, PairedCases
from gui.views.classification.classes import AllCurves, ClassTable, FullMatrix
from gui.views.classification.counts import Confusion, Metrics
from gui.views.classification.curves import Area, Costs, PrecisionRecall, Roc, Tradeoff, WinRate


def arrange(frame: Frame[Result]) -> Tile:
    result = frame.result
    if isinstance(result, ClassesResult):
        return beside((52, stacked((58, FullMatrix), (42, ClassTable))), (48, AllCurves))
    if isinstance(result, PairsResult):
        return stacked((40, PairedCases), (60, beside((58, WinRate), (42, Area))))
    assert isinstance(result, ThresholdResult)
    if result.settings.show == "threshold":
        last: Tile = Costs if result.settings.choose == "cost" else Confusion if result.region is not None else Metrics
        right = stacked((56, Confusion if result.region is None else Boundary), (44, last))
        return beside((54, stacked((44, Cases), (56, Tradeoff))), (46, right))
    counts = stacked(
        (34 if frame.settings.all_metrics else 45, Confusion), (66 if frame.settings.all_metrics else 55, Metrics)
    )
    return beside((61, stacked((45, Cases), (55, beside((1, Roc), (1, PrecisionRecall))))), (39, counts))
