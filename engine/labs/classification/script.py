"""Classification as a script."""

import numpy as np

from engine.export.script import Script, pipeline
from engine.labs.classification.result import ClassesResult, PairsResult, ScoredResult, ThresholdResult
from engine.labs.classification.stages import PAIRS


def write(result: ClassesResult | ScoredResult) -> Script:
    if isinstance(result, ClassesResult):
        return _all_classes(result)
    scored, model = result.scored, result.settings.model_in_use()
    script = Script(sample=scored.sample)
    script.add(f'show("rows", len(y))\ntruth = np.isin(y, {list(scored.sides.places)})')
    if scored.fitted:
        script.split(result.settings.test_share)
        scoring = "predict_proba(X[test])[:, 1]" if model.gives_probabilities else "decision_function(X[test])"
        script.add(f"""
            model = {pipeline(model, scored.sample)}.fit(X[train], truth[train])
            truth, scores = truth[test], model.{scoring}""")
    else:
        script.add(f"scores = {'' if np.array_equal(scored.scores, scored.sample.x[:, 0]) else '-'}X[:, 0]")
    script.add("""
        show("auc", metrics.roc_auc_score(truth, scores) if 0 < truth.mean() < 1 else None)
        show("average_precision", metrics.average_precision_score(truth, scores) if truth.any() else None)""")
    if isinstance(result, PairsResult):
        script.add(f"""
            positives = stream("positives").choice(scores[truth], {PAIRS})
            negatives = stream("negatives").choice(scores[~truth], {PAIRS})
            show("win_rate", np.mean((positives > negatives) + 0.5 * (positives == negatives)))""")
    elif isinstance(result, ThresholdResult):
        script.add(f"""
            called = scores >= {result.threshold}
            tn, fp, fn, tp = metrics.confusion_matrix(truth, called, labels=[False, True]).ravel().tolist()
            ratio = lambda above, below: above / below if below else None
            for name, count in dict(tp=tp, fp=fp, fn=fn, tn=tn).items():
                show(name, count)
            show("precision", ratio(tp, tp + fp))
            show("recall", ratio(tp, tp + fn))
            show("f1", ratio(2 * tp, 2 * tp + fp + fn))
            show("accuracy", ratio(tp + tn, len(truth)))
            show("specificity", ratio(tn, tn + fp))
            show("fpr", ratio(fp, tn + fp))
            show("balanced_accuracy", ratio(tp * (tn + fp) + tn * (tp + fn), 2 * (tp + fn) * (tn + fp)))
            show("mcc", ratio(tp * tn - fp * fn, ((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn)) ** 0.5))
            show("cost", {result.settings.miss_cost} * fn + {result.settings.alarm_cost} * fp)""")
    return script


def _all_classes(result: ClassesResult) -> Script:
    script = Script(sample=result.found.sample)
    script.add('show("rows", len(y))')
    script.split(result.settings.test_share)
    script.add(f"""
        model = {pipeline(result.settings.model_in_use(), result.found.sample)}.fit(X[train], y[train])
        actual, predicted, labels = y[test], model.predict(X[test]), np.arange(len(CLASSES))
        show("matrix", metrics.confusion_matrix(actual, predicted, labels=labels))
        show("accuracy", metrics.accuracy_score(actual, predicted))
        *scores, support = metrics.precision_recall_fscore_support(
            actual, predicted, labels=labels, zero_division=np.nan
        )
        for name, values in zip(["precision", "recall", "f1"], scores):
            show(f"class_{{name}}", values)
            show(f"macro_{{name}}", values.mean())
            show(f"weighted_{{name}}", np.average(values[support > 0], weights=support[support > 0]))""")
    return script
