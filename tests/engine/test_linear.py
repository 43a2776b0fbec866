from fractions import Fraction

import mpmath
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from sklearn import linear_model
from sklearn.datasets import load_diabetes
from sklearn.model_selection import KFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from engine.linear.design import Design
from engine.linear.least_squares import LeastSquares
from engine.linear.penalties import Lasso, make_penalty
from tests.helpers import finish, write_csv

seeds = st.integers(0, 2**32 - 1)
DIABETES = load_diabetes(return_X_y=True, scaled=False)


def hard_design(seed):
    rng = np.random.default_rng(seed)
    rows, degree = int(rng.integers(3, 60)), 1
    base = rng.normal(size=(rows, 6))
    match seed % 5:
        case 0:
            x, degree = rng.lognormal(size=(rows, 1)), int(rng.integers(2, 21))
        case 1:
            x = rng.normal(size=(rows, rows + 20))
        case 2:
            x = np.column_stack([base, base[:, 0], -base[:, 1], np.full(rows, 0.1), base[:, 2] + base[:, 3]])
        case 3:
            x = rng.integers(0, 2, size=(rows, 25)).astype(float)
        case _:
            x = base[:, :1] + 10.0 ** -int(rng.integers(1, 9)) * rng.normal(size=(rows, 12))
    return x, (np.sin(3 * x[:, 0]) + 0.3 * rng.normal(size=rows)).round(1), degree


def relative_gap(x, y, weights, l1, l2):
    """An independent duality gap on the full rows, with the errors made exactly stationary on the support."""
    x, y = np.vstack([x, np.sqrt(l2 * len(x)) * np.eye(x.shape[1])]), np.pad(y - y.mean(), (0, x.shape[1]))
    bound, errors, active = l1 * (len(x) - x.shape[1]), y - x @ weights, weights != 0
    primal = errors @ errors / 2 + bound * np.abs(weights).sum()
    excess = x[:, active].T @ errors - bound * np.sign(weights[active])
    duals = []
    for witness in errors, errors - np.linalg.pinv(x[:, active].T, rcond=1e-9) @ excess:
        witness = witness / max(1, np.abs(x.T @ witness).max() / bound)
        duals.append(witness @ y - witness @ witness / 2)
    return (primal - max(duals)) / max(y @ y / 2, 1e-300)


@settings(max_examples=200)
@given(seeds, st.sampled_from([1.0, 0.9, 0.3]))
def test_lasso_and_elastic_net_are_optimal_on_hard_designs(seed, mix):
    x, y, degree = hard_design(seed)
    design = Design.of(x, y, degree, standardize=True)
    penalty = make_penalty("lasso" if mix == 1 else "elastic-net", design, mix)
    alphas = np.geomspace(*penalty.span(), 8)
    for alpha, weights in zip(alphas, penalty.path(alphas), strict=True):
        for found in weights, penalty.solve(alpha):
            assert relative_gap(design.features(x), y, found, alpha * mix, alpha * (1 - mix)) < 1e-8


def test_the_certificate_rejects_weights_that_are_slightly_off():
    design = Design.of(*DIABETES, 1, standardize=True)
    weights = Lasso(design).solve(1.0)
    assert not design.is_optimal(weights * 1.001, 1.0)
    assert not design.is_optimal(Lasso(design).solve(1.1), 1.0)


@pytest.mark.parametrize("standardize", [True, False])
@pytest.mark.parametrize(
    ("penalty", "oracle"),
    [
        ("lasso", linear_model.Lasso(2, tol=1e-14, max_iter=10**6)),
        ("elastic-net", linear_model.ElasticNet(2, l1_ratio=0.5, tol=1e-14, max_iter=10**6)),
        ("ridge", linear_model.Ridge(2)),
        ("none", linear_model.LinearRegression()),
    ],
)
def test_alpha_means_what_it_does_in_scikit_learn(penalty, oracle, standardize):
    x, unseen, y, answers = train_test_split(*DIABETES, test_size=0.25, random_state=666)
    model = make_pipeline(StandardScaler(with_std=standardize), oracle).fit(x, y)
    found = finish("regularization", data="diabetes", penalty=penalty, alpha=2.0, standardize=standardize).readouts()
    assert found["weights"] == approx(oracle.coef_, abs=1e-7)
    assert found["nonzero"] == np.count_nonzero(oracle.coef_)
    assert found["test_mse"] == approx(np.mean((model.predict(unseen) - answers) ** 2))


def test_the_knots_are_those_of_lars():
    path = finish("regularization", data="diabetes", test_share=0.0).solution.path
    x, y = StandardScaler().fit_transform(DIABETES[0]), DIABETES[1] - DIABETES[1].mean()
    knots = linear_model.lars_path(x, y, method="lasso")[0]
    assert sorted(event.alpha for event in path.events) == approx(sorted(knots[knots > 0]))
    assert [path.problem.names[event.weight] for event in path.events if not event.enters] == ["s3"]


def test_many_rows_take_the_quick_factor_and_lose_nothing():
    rng = np.random.default_rng(0)
    x = rng.normal(size=(4000, 40))
    y = x[:, :5].sum(axis=1) + rng.normal(size=4000)
    design = Design.of(x, y, 1, standardize=True)
    assert relative_gap(design.features(x), y, Lasso(design).solve(0.01), 0.01, 0) < 1e-12


def test_cross_validation_of_alpha_equals_plain_refits():
    found = finish("regularization", data="diabetes", penalty="ridge", choose="one-se")
    x, _unseen, y, _answers = train_test_split(*DIABETES, test_size=0.25, random_state=666)
    curve = found.validation
    for place in 5, 30, 50:
        model = make_pipeline(StandardScaler(), linear_model.Ridge(curve.alphas[place]))
        errors = -cross_val_score(model, x, y, cv=KFold(5), scoring="neg_mean_squared_error")
        assert (curve.mean[place], curve.standard_error[place]) == approx((errors.mean(), errors.std(ddof=1) / 5**0.5))
    limit = curve.mean.min() + curve.standard_error[curve.mean.argmin()]
    assert found.solution.alpha == curve.alphas[curve.mean <= limit].max() > curve.best


def test_the_choice_of_alpha_never_sees_the_test_rows(tmp_path):
    x, y = DIABETES[0][:, 2], DIABETES[1].copy()
    clean = finish("regularization", data=write_csv(tmp_path / "a.csv", x=x, y=y), choose="best", degree=6)
    y[clean.problem.test] *= -7
    spoiled = finish("regularization", data=write_csv(tmp_path / "b.csv", x=x, y=y), choose="best", degree=6)
    assert np.array_equal(clean.validation.mean, spoiled.validation.mean)
    assert spoiled.solution.test.mse > 100 * clean.solution.test.mse


@pytest.mark.parametrize("penalty", ["lasso", "ridge", "elastic-net"])
def test_the_ring_touches_the_border_and_does_not_cross_it(penalty):
    found = finish("regularization", "geometry", penalty=penalty, alpha=10.0)
    mse = found.problem.design.training_mse
    assert mse(found.geometry.touching) == approx(found.solution.train.mse)
    assert mse(found.geometry.border).min() == approx(found.solution.train.mse, rel=1e-3)
    assert mse(found.geometry.border).min() >= found.solution.train.mse - 1e-9


def test_the_rival_has_the_same_training_error():
    found = finish("regularization", "compare")
    assert found.rival.train.mse == approx(found.solution.train.mse, rel=2e-3)
    assert found.solution.nonzero < found.rival.nonzero == 10


@given(seeds)
def test_training_error_never_rises_with_degree(seed):
    rng = np.random.default_rng(seed)
    rows = int(rng.integers(2, 80))
    x = [rng.lognormal(sigma=2, size=rows), rng.integers(1990, 2000, rows) * 1.0, rng.uniform(size=rows)][seed % 3]
    y = rng.normal(size=rows)
    errors = [np.mean((LeastSquares.fit(x[:, None], y, degree).fitted - y) ** 2) for degree in range(21)]
    assert (np.diff(errors) <= 1e-13).all()


def test_ill_conditioned_weights_match_exact_arithmetic():
    x = [Fraction(-9) + Fraction(6 * step, 81) for step in range(82)]
    y = np.sin(np.array(x, dtype=float)) + np.random.default_rng(1).normal(0, 0.003, 82)
    with mpmath.workdps(100):
        columns = mpmath.matrix([[mpmath.mpf(float(value)) ** power for power in range(11)] for value in x])
        exact = [float(weight) for weight in mpmath.lu_solve(columns.T * columns, columns.T * mpmath.matrix(y))]
    intercept, weights = LeastSquares.fit(np.array(x, dtype=float)[:, None], y, 10).in_original_units()
    assert [intercept, *weights] == approx(exact, rel=1e-10, abs=0)
