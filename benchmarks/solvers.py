"""Times each solver against its best alternative in the same run, on one core, and compares their accuracy."""

import itertools
import json
import timeit
import warnings

import numpy as np
from mlxtend.evaluate import bias_variance_decomp
from sklearn import linear_model, metrics
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler

from engine.data.sample import Sample, split
from engine.labs.bias_variance.worlds import RealWorld
from engine.labs.cv.run import along_ladder
from engine.labs.cv.scoring import Recipe
from engine.labs.cv.splits import Scheme, make_plan
from engine.libraries import use_one_core
from engine.linear.design import Design
from engine.linear.penalties import Lasso, Ridge
from engine.metrics.ranking import Ranking
from engine.models import Model

rng = np.random.default_rng()
DEGREES = list(range(1, 16))


def timed(job):
    results = []
    once = timeit.timeit(lambda: results.append(job()), number=1)
    return results[0], min([once, *timeit.repeat(job, number=1, repeat=min(15, int(2 / once)))])


def race(name, target, ours, theirs, accuracy):
    """`theirs` names the alternatives. The fastest counts."""
    mine, my_time = timed(ours)
    rival, (answer, time) = min(((key, timed(job)) for key, job in theirs.items()), key=lambda entry: entry[1][1])
    row = {"what": name, "best": round(1000 * my_time, 2), "peer": rival, "peer_time": round(1000 * time, 1)}
    ratios = {"speed_up": round(time / my_time, 1), "target": target, "of_target": round(target * my_time / time, 2)}
    print(json.dumps(row | ratios | {"accuracy": accuracy(mine, answer)}), flush=True)


def curve(rows):
    x = rng.uniform(0, 3, (rows, 1))
    return x, np.sin(2 * x[:, 0]) + 0.3 * rng.normal(size=rows)


def paths(size, x, y, degree, targets):
    design = Design.of(x, y, degree, standardize=True)
    alphas, ridge_alphas = np.geomspace(1e-4, 1, 100) * design.largest_alpha, np.geomspace(1e-3, 1e5, 100)

    def prepared():
        """The same work for both sides: from raw columns to weights."""
        raised = PolynomialFeatures(degree, include_bias=False).fit_transform(x) if degree > 1 else x
        return StandardScaler().fit_transform(raised), y - y.mean()

    def excess(mine, theirs):
        def objective(weights):
            return design.training_mse(weights) / 2 + alphas * np.abs(weights).sum(axis=1)

        return f"their objective is up to {(objective(theirs) / objective(mine) - 1).max():.0e} higher"

    def lars(gram):
        knots, _active, weights = linear_model.lars_path(*prepared(), Gram=gram, method="lasso", alpha_min=alphas[0])
        return np.column_stack([np.interp(alphas, knots[::-1], one[::-1]) for one in weights])

    def lasso():
        return Lasso(Design.of(x, y, degree, standardize=True)).path(alphas)

    def ridge(solver):
        features, target = prepared()
        return linear_model.ridge_regression(features, np.tile(target[:, None], 100), ridge_alphas, solver=solver)

    race(
        f"Lasso path, {size}",
        targets[0],
        lasso,
        {"lars_path": lambda: lars(None), "lars_path, Gram": lambda: lars("auto")},
        excess,
    )
    descent = {"lasso_path": lambda: linear_model.lasso_path(*prepared(), alphas=alphas)[1].T[::-1]}
    race(f"Lasso path, {size}", targets[1], lasso, descent, excess)
    race(
        f"Ridge path, {size}",
        targets[2],
        lambda: Ridge(Design.of(x, y, degree, standardize=True)).path(ridge_alphas),
        {f"ridge_regression, {solver}": lambda solver=solver: ridge(solver) for solver in ("svd", "cholesky")},
        lambda mine, theirs: f"weights differ by {np.abs(mine - theirs).max():.0e}",
    )


def polynomial(degree):
    return make_pipeline(
        PolynomialFeatures(degree, include_bias=False), StandardScaler(), linear_model.LinearRegression()
    )


def low_degrees_agree(mine, theirs):
    """From degree 9 or so, LinearRegression drops rank and is no longer right."""
    return f"degrees 1-6 differ by {np.abs(np.divide(mine, theirs) - 1)[:6].max():.0e}"


def resampling():
    x, y = curve(300)
    sample, seeds = Sample(("x",), "y", x, y, (), (), np.arange(300)), itertools.count()

    def folds():
        plan = make_plan(sample, None, Scheme("kfold", 10, 1, False, 0.3, 0.0, next(seeds)))
        return [one.mean for one in along_ladder(plan, Recipe(Model("polynomial")), "mse", "degree", DEGREES)]

    def their_folds():
        return [-cross_val_score(polynomial(d), x, y, cv=10, scoring="neg_mean_squared_error").mean() for d in DEGREES]

    race("10-fold, degrees 1-15, 300 rows", 100, folds, {"cross_val_score": their_folds}, low_degrees_agree)
    train, test = split(300, 0.25, 0)

    def their_resamples():
        given = x[train], y[train], x[test], y[test]
        return [bias_variance_decomp(polynomial(d), *given, loss="mse", num_rounds=200)[0] for d in DEGREES]

    race(
        "200 resamples, degrees 1-15, 300 rows",
        200,
        lambda: RealWorld(len(train), 0, sample, 0.25).parts(Model("polynomial"), tuple(DEGREES)).test_error,
        {"mlxtend": their_resamples},
        lambda mine, theirs: low_degrees_agree(mine, theirs) + " (other draws)",
    )


def million_scores(share):
    truth = rng.uniform(size=10**6) < share
    scores = rng.normal(size=10**6) + truth

    def ours():
        ranking = Ranking.of(truth, scores)
        return ranking.auc, ranking.average_precision, ranking.curve

    def theirs():
        _tn, fp, _fn, tp, _thresholds = metrics.confusion_matrix_at_thresholds(truth, scores)
        tpr, fpr = np.append(0, tp / tp[-1]), np.append(0, fp / fp[-1])
        return np.trapezoid(tpr, fpr), np.diff(tpr) @ (tp / (tp + fp))

    race(
        f"ROC, PR, AUC, AP: a million scores, {share:.0%} positive",
        7,
        ours,
        {"confusion_matrix_at_thresholds": theirs},
        lambda mine, other: f"areas differ by {np.abs(np.subtract(mine[:2], other)).max():.0e}",
    )


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    use_one_core()
    paths("300 rows, degree 20", *curve(300), 20, (2, 10, 3))
    wide = rng.normal(size=(10_000, 200)) + 0.5 * rng.normal(size=(10_000, 1))
    paths("10,000 × 200", wide, wide[:, :20] @ rng.normal(size=20) + rng.normal(size=10_000), 1, (1, 1, 1))
    resampling()
    million_scores(0.2)
    million_scores(0.5)
