"""The metrics of regression as a script."""

from engine.export.script import Script, pipeline
from engine.labs.regression.result import RegressionResult
from engine.models import Model


def write(result: RegressionResult) -> Script:
    settings, script = result.settings, Script(sample=result.points)
    script.add('show("rows", len(y))')
    if settings.moved or settings.removed:
        script.extras["held"] = result.is_held.astype(float)
        script.add("train, test = held == 0, held == 1  # The split was made before the points were edited.")
    else:
        script.split(settings.test_share)
    if result.own:
        script.add(f"""
            intercept, weights = {result.own.intercept}, {result.own.weights.tolist()}  # Your own line.
            predicted = intercept + X @ weights""")
    else:
        _add_fit(script, result)
    sides = '("train", train), ("test", test)' if result.best.test else '[("train", train)]'
    script.add(f"""
        show("intercept", intercept)
        show("weights", weights)
        for name, rows in {sides}:
            show(f"{{name}}_mae", metrics.mean_absolute_error(y[rows], predicted[rows]))
            show(f"{{name}}_mse", metrics.mean_squared_error(y[rows], predicted[rows]))
            show(f"{{name}}_rmse", metrics.root_mean_squared_error(y[rows], predicted[rows]))
            show(f"{{name}}_r2", metrics.r2_score(y[rows], predicted[rows]) if np.ptp(y[rows]) else None)
        show("sst", np.sum((y[train] - y[train].mean()) ** 2))
        show("ssr", np.sum((predicted[train] - y[train].mean()) ** 2))
        show("sse", np.sum((y[train] - predicted[train]) ** 2))""")
    return script


def _add_fit(script: Script, result: RegressionResult) -> None:
    settings = result.settings
    is_lasso = settings.alpha and settings.degree
    model = Model("lasso" if is_lasso else "polynomial", degree=settings.degree, alpha=settings.alpha)
    script.add(f"""
        model = {pipeline(model, result.points)}.fit(X[train], y[train])
        predicted, fit = model.predict(X), model[-1]""")
    if is_lasso or settings.degree == 1:
        script.add("""
            weights = fit.coef_ / model[-2].scale_  # In the original units.
            intercept = fit.intercept_ - weights @ model[-2].mean_""")
        return
    script.add("""
        parts = [  # Each column's polynomial, in the original units.
            Legendre([0, *own], domain=[middle - reach, middle + reach]).convert(kind=Polynomial).coef
            for own, middle, reach in zip(fit.weights_.reshape(X.shape[1], -1), fit.middle_, fit.reach_)
        ]
        intercept = fit.level_ + sum(part[0] for part in parts)
        weights = np.concatenate([np.pad(part[1:], (0, fit.degree + 1 - len(part))) for part in parts])""")
