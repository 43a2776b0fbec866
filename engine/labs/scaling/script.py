"""Scaling as a script."""

from engine.export.script import Script
from engine.labs.scaling.effects import CLOSER
from engine.labs.scaling.result import ScalingResult
from engine.result import Undefined

_SCALERS = {
    "none": "FunctionTransformer()",
    "min-max": "MinMaxScaler()",
    "z-score": "StandardScaler()",
    "robust": "RobustScaler()",
}


def write(result: ScalingResult) -> Script:
    settings, script = result.settings, Script(sample=result.sample)
    has_two = len(result.sample.features) == 2
    script.add('show("rows", len(y))')
    script.add("points = X" if has_two else "points = np.column_stack([X, y])")
    script.split(settings.test_share)
    script.add("raw = points[train]")
    if result.outlier is not None:
        script.add(f"raw = np.vstack([raw, {result.outlier.tolist()}])  # The outlier.")
    script.add(f"""
        scaler = {_SCALERS[settings.method]}.fit(raw)
        scaled = scaler.transform(raw)
        centre, one = scaler.inverse_transform(np.array([[0.0, 0.0], [1.0, 1.0]]))
        show("centre", centre)
        show("scale", one - centre)""")
    if settings.test_share:
        refitted = f"{_SCALERS[settings.method]}.fit_transform(points[test])  # The mistake."
        script.add(f"""
            held = {refitted if result.refits else "scaler.transform(points[test])"}
            show("test_min", held.min(axis=0))
            show("test_max", held.max(axis=0))
            show("refit_shift", abs(held - scaler.transform(points[test])).max())""")
    if not isinstance(result.before.valley.condition, Undefined):
        design = "values - values.mean(axis=0)" if has_two else "np.column_stack([values[:, 0], np.ones(len(values))])"
        script.add(f"""
            for when, values in ("before", raw), ("after", scaled):
                condition = np.linalg.cond({design}) ** 2
                show(f"condition_{{when}}", condition)
                show(f"steps_{{when}}", np.ceil(np.log({CLOSER}) / np.log1p(2 / max(condition - 1, 1e-12))))
                show(f"skew_{{when}}", (StandardScaler().fit_transform(values) ** 3).mean(axis=0))""")
    script.add(f"""
        offsets = raw - {result.probe.tolist()}
        nearest = [np.hypot(*(offsets / unit).T).argsort(kind="stable")[:{settings.k}] for unit in (1, one - centre)]
        show("shared_neighbours", len(np.intersect1d(*nearest)))""")
    return script
