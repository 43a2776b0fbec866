"""Cross-validation: the folds, and the studies that are built on them."""

from engine.labs.cv.result import ChoiceResult, CvResult, PitfallResult, TrustResult
from gui.plots.desk import Frame
from gui.plots.view import Tile, beside, stacked
from gui.views.cv.choice import ChoiceMap, Ladder, Refit, Verdict
from gui.views.cv.doubts import Estimates, FlawedMap, FlawedScores, HonestMap, HonestScores
from gui.views.cv.folds import FoldCurve, FoldMatrix, FoldPredictions, Map, Scores


def arrange(frame: Frame[CvResult]) -> Tile:
    setup = frame.result.setup
    match frame.result:
        case ChoiceResult():
            last: Tile = Verdict if setup.curve_x is None else stacked((66, Refit), (34, Verdict))
            return beside((58, stacked((42, ChoiceMap), (58, Ladder))), (42, last))
        case TrustResult():
            return Estimates
        case PitfallResult():
            return beside(
                (1, stacked((1, FlawedMap), (1, FlawedScores))), (1, stacked((1, HonestMap), (1, HonestScores)))
            )
    fold: Tile = FoldMatrix if setup.sample.classes else FoldPredictions if setup.curve_x is None else FoldCurve
    return stacked((50, beside((66, Map), (34, Scores))), (50, fold))
