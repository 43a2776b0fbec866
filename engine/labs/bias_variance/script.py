"""Bias and variance as a script."""

import numpy as np

from engine.data.sample import Sample
from engine.export.script import Script, pipeline
from engine.labs.bias_variance.result import BiasVarianceResult
from engine.labs.bias_variance.worlds import MOST_TEST_ROWS, POINTS, SETS, KnownWorld, RealWorld
from engine.models import Model

_TRUTHS = {
    "sine": "np.sin(2 * np.pi * x)",
    "line": "2 * x - 1",
    "parabola": "8 * (x - 0.5) ** 2 - 1",
    "bump": "2 * np.exp(-50 * (x - 0.5) ** 2) - 1",
    "step": "np.where(x < 0.4, -0.8, 0.8)",
}
_ONE_FEATURE = Sample(("x",), "y", np.zeros((1, 1)), np.zeros(1), (), (), np.zeros(1, dtype=np.intp))


def write(result: BiasVarianceResult) -> Script:
    world, model, script = result.world, result.settings.model_in_use(), Script()
    has_extras = isinstance(world, KnownWorld) and bool(world.irrelevant or world.better)
    script.definitions.append(_fit_function(model, world.rows, has_extras))
    script.add(f'rows, sets = {world.rows}, {SETS}\nshow("rows", rows)')
    if isinstance(world, KnownWorld):
        _add_known(script, world, model)
    elif isinstance(world, RealWorld):
        script.sample = world.sample
        script.split(world.test_share)
        script.add(f"""
            drawn, test = stream("bootstrap").choice(train, (rows, sets)).T, test[:{MOST_TEST_ROWS}]
            models = [fit(X[own], y[own]) for own in drawn]
            fits = np.array([predict(X[test]) for predict in models])
            variance = fits.var(axis=0, ddof=1).mean()
            rest = max(np.mean((fits.mean(axis=0) - y[test]) ** 2) - variance / sets, 0)
            show("variance", variance)
            show("bias2_plus_noise", rest)
            show("expected_error", variance + rest)
            show("test_error", np.mean((fits - y[test]) ** 2))
            show("train_error", np.mean([(predict(X[own]) - y[own]) ** 2 for predict, own in zip(models, drawn)]))""")
    return script


def _fit_function(model: Model, rows: int, has_extras: bool) -> str:
    if model.name == "knn":
        return f'''
def fit(X, y, k={model.k}):
    """k-NN on a line: the nearest rows are k in a row once sorted. Of two equally near, the left one counts."""
    order = X[:, 0].argsort(kind="stable")
    x, means = X[order, 0], np.convolve(y[order], np.ones(k) / k, "valid")
    return lambda X: means[((x[:-k] + x[k:]) / 2).searchsorted(X[:, 0])]'''
    if model.name != "polynomial":
        return f"def fit(X, y):\n    return {pipeline(model, _ONE_FEATURE)}.fit(X, y).predict"
    if not has_extras:
        return f"def fit(X, y):\n    return LeastSquares({min(model.degree, rows - 1)}).fit(X, y).predict"
    return f'''
def fit(X, y):
    """A polynomial in the first column, with the other columns as they are. No more weights than rows."""
    def design(X):
        curves = legvander(2 * X[:, 0] - 1, {model.degree})
        return np.hstack([curves[:, :1], X[:, 1:], curves[:, 1:]])[:, :{rows}]

    weights = np.linalg.lstsq(design(X), y, rcond=1e-13)[0]
    return lambda X: design(X) @ weights'''


def _add_known(script: Script, world: KnownWorld, model: Model) -> None:
    across = (
        'stream("x").uniform(size=(rows, sets)).T' if world.random_x else "np.tile(np.linspace(0, 1, rows), (sets, 1))"
    )
    on_rows, on_points = ["x"], ["points"]
    if world.better:
        on_rows, on_points = ["x", "truth(x)"], ["points", "truth(points)"]
    if count := world.irrelevant:
        on_rows.append(f'*(stream(f"chance {{n}}").normal(size=(rows, sets)).T for n in range({count}))')
        on_points.append(f'*(stream(f"test chance {{n}}").normal(size=len(points)) for n in range({count}))')
    script.add(f"""
        truth, noise = lambda x: {_TRUTHS[world.shape]}, {world.noise}
        x, points = {across}, (np.arange({len(POINTS)}) + 0.5) / {len(POINTS)}
        Xs, at = np.stack([{", ".join(on_rows)}], axis=-1), np.column_stack([{", ".join(on_points)}])
        ys = truth(x) + noise * stream("noise").normal(size=(rows, sets)).T
        models = [fit(X, y) for X, y in zip(Xs, ys)]
        fits = np.array([predict(at) for predict in models])""")
    if world.is_exact(model):
        script.add("""
            # The fit is linear in y, so its mean and its variance need no sampling.
            bias2 = np.mean((fit(Xs[0], truth(x[0]))(at) - truth(points)) ** 2)
            variance = noise**2 * sum(np.mean(fit(Xs[0], unit)(at) ** 2) for unit in np.eye(rows))""")
    else:
        script.add("""
            variance = fits.var(axis=0, ddof=1).mean()
            # The mean of finitely many fits wobbles, and that wobble is no bias.
            bias2 = max(np.mean((fits.mean(axis=0) - truth(points)) ** 2) - variance / sets, 0)""")
    script.add("""
        fresh = truth(points) + noise * stream("test noise").normal(size=(len(points), sets)).T
        show("bias2", bias2)
        show("variance", variance)
        show("noise", noise**2)
        show("expected_error", bias2 + variance + noise**2)
        show("test_error", np.mean((fits - fresh) ** 2))
        show("train_error", np.mean([(predict(X) - y) ** 2 for predict, X, y in zip(models, Xs, ys)]))""")
