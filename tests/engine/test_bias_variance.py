import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeRegressor

from engine.labs.bias_variance import families
from engine.labs.bias_variance.worlds import POINTS
from tests.helpers import finish

FAMILIES = {
    "polynomial": (families.polynomial, [1, 4], lambda d: make_pipeline(PolynomialFeatures(d), LinearRegression())),
    "ridge": (
        lambda *given: families.ridge(*given, 8),
        [1e-4, 3.0],
        lambda alpha: make_pipeline(PolynomialFeatures(8, include_bias=False), StandardScaler(), Ridge(alpha)),
    ),
    "knn": (families.neighbours, [1, 4, 12], KNeighborsRegressor),
    "tree": (families.tree, [1, 3, 9], lambda depth: DecisionTreeRegressor(max_depth=depth)),
}


@pytest.mark.parametrize("name", FAMILIES)
@pytest.mark.parametrize("shares_x", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_batched_fits_equal_scikit_learn_s(name, shares_x, seed):
    rng, (fit, values, oracle) = np.random.default_rng(seed), FAMILIES[name]
    x, y, at = rng.uniform(size=(1 if shares_x else 3, 12 + 9 * seed)), rng.normal(size=(3, 12 + 9 * seed)), POINTS
    predicted, errors = fit(x, y, at, values)
    for place, value in enumerate(values):
        for one in range(3):
            rows = x[one % len(x), :, None]
            model = oracle(value).fit(rows, y[one])
            assert predicted[place, one] == approx(model.predict(at[:, None]), abs=1e-7)
            assert errors[place, one] == approx(np.mean((model.predict(rows) - y[one]) ** 2), abs=1e-9)


def test_extra_features_join_every_degree():
    rng = np.random.default_rng(0)
    x, y, extra, unseen = (
        rng.uniform(size=(1, 20)),
        rng.normal(size=(2, 20)),
        rng.normal(size=(2, 20)),
        rng.normal(size=(1, 100)),
    )
    predicted, _errors = families.polynomial(x, y, POINTS, [0, 2], [(extra, unseen)])
    for place, degree in enumerate([0, 2]):
        weights = np.linalg.lstsq(np.column_stack([extra[1], np.vander(x[0], degree + 1)]), y[1])[0]
        assert predicted[place, 1] == approx(np.column_stack([unseen[0], np.vander(POINTS, degree + 1)]) @ weights)


@pytest.mark.parametrize("k", [1, 3, 10])
def test_the_variance_of_k_neighbours_is_the_noise_over_k(readouts, k):
    found = readouts(f"bias-variance --model knn --k {k} --noise 0.5 --rows 40")
    assert (found["variance"], found["noise"]) == approx((0.25 / k, 0.25))


def test_polynomial_parts_equal_those_of_the_smoother_matrix():
    x = np.linspace(0, 1, 25)
    smoother = np.vander(POINTS, 5) @ np.linalg.pinv(np.vander(x, 5))
    found = finish("bias-variance", degree=4, rows=25, noise=0.3).readouts()
    assert found["bias2"] == approx(np.mean((smoother @ np.sin(2 * np.pi * x) - np.sin(2 * np.pi * POINTS)) ** 2))
    assert found["variance"] == approx(0.09 * np.mean((smoother**2).sum(axis=1)))


@given(st.integers(0, 10**6), st.sampled_from(list(FAMILIES)), st.sampled_from(["sine", "step", "bump"]), st.booleans())
def test_the_three_parts_sum_to_the_measured_error(seed, model, data, random_x):
    found = finish("bias-variance", seed=seed, model=model, data=data, random_x=random_x, rows=40)
    parts, fresh = found.readouts(), found.world.truth + 0.4 * np.random.default_rng(seed).normal(size=(200, 100))
    per_set = ((found.curves - fresh) ** 2).mean(axis=1)
    assert parts["expected_error"] == approx(parts["bias2"] + parts["variance"] + parts["noise"])
    for measured in parts["test_error"], per_set.mean():
        assert measured == approx(parts["expected_error"], abs=4.5 * per_set.std() / 200**0.5)


def test_the_bootstrap_equals_plain_refits_and_does_not_part_bias_from_noise(report):
    found = finish("bias-variance", "real", degree=3)
    sample = found.world.sample
    train, test = train_test_split(np.arange(490), test_size=0.25, random_state=666)
    assert set(found.world.sets[1].ravel()) <= set(sample.y[train])
    fits = np.array(
        [np.polyval(np.polyfit(x, y, 3), sample.x[test, 0]) for x, y in zip(*found.world.sets, strict=True)]
    )
    parts = report("bias-variance --example real --degree 3")["readouts"]
    assert (parts["bias2"], parts["noise"]) == (None, None)
    assert parts["variance"] == approx(fits.var(axis=0, ddof=1).mean())
    assert parts["bias2_plus_noise"] + parts["variance"] == approx(np.mean((fits - sample.y[test]) ** 2))


@pytest.mark.parametrize(
    ("example", "is_offset", "is_spread"),
    [("steady-right", 0, 0), ("steady-wrong", 1, 0), ("scattered-right", 0, 1), ("scattered-wrong", 1, 1)],
)
def test_the_four_boards(example, is_offset, is_spread):
    darts = finish("bias-variance", example).darts(None, 200)
    assert (np.hypot(*darts.offset) > 0.4, darts.spread > 0.4) == (is_offset, is_spread)


def test_each_remedy_works():
    def parts(example=None, **changes):
        return finish("bias-variance", example, **changes).readouts()

    wild, more = parts(degree=12), parts("more-rows")
    assert more["variance"] < wild["variance"] / 3
    assert more["bias2"] <= wild["bias2"]
    assert parts("penalty")["expected_error"] < wild["expected_error"]
    assert parts("fewer-features", irrelevant=0)["variance"] < parts("fewer-features")["variance"] / 3
    assert parts("better-feature")["bias2"] < 1e-20 < 0.1 < parts("better-feature", better=False)["bias2"]


def test_the_learning_curves_meet():
    profile = finish("bias-variance", "more-rows").profile
    assert (np.diff(profile.total) < 0).all()
    assert (np.diff(profile.train_error) > 0).all()
    assert profile.total[-1] == approx(profile.train_error[-1], rel=0.04)


def test_a_slider_never_redraws_the_noise():
    low, high, longer = (finish("bias-variance", **changes).world for changes in ({"noise": 0.1}, {}, {"rows": 50}))

    def draws(world):
        return (world.sets[1] - np.sin(2 * np.pi * world.sets[0]))[:, :20] / world.noise

    assert draws(low) == approx(draws(high))
    assert draws(longer) == approx(draws(high))


def test_beside_a_huge_error_the_noise_is_still_no_zero():
    takeaway = finish("bias-variance", degree=15, random_x=True).takeaway(0)
    assert "noise 0.16." in takeaway
    assert "000,000" not in takeaway


def test_high_bias_with_high_variance_is_called_both():
    assert "both miss and scatter" in finish("bias-variance", "scattered-wrong").takeaway(0)
