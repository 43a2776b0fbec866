"""The curriculum's reference values, through the command line."""

import pytest
from pytest import approx

from tests.helpers import CASES

HOUSING = "--data housing --test-share 0.25 --seed 666"
IRIS = "classification --data iris --model logistic --no-standardize --test-share 0.25 --seed 666 --threshold 0"


@pytest.mark.parametrize(
    ("example", "flags", "train", "test", "nonzero"),
    [
        ("lasso-strong", "--penalty lasso --alpha 1 --degree 20", 26.651007, 29.298968, 1),
        ("lasso", "--penalty lasso --alpha 0.01 --degree 20", 20.208466, 22.642825, 6),
        ("lasso-weak", "--penalty lasso --alpha 0.001 --degree 20", 19.429722, 23.320682, 6),
        ("ridge", "--penalty ridge --alpha 100 --degree 20", 26.418748, 28.488607, 20),
        ("none", "--penalty none --degree 20", 17.480719, 895887.64, 20),
        ("parabola", "--penalty none --degree 2", 21.082563, 21.417831, 2),
    ],
)
def test_regularization(readouts, example, flags, train, test, nonzero):
    found = readouts(f"regularization {HOUSING} {flags}")
    assert (found["train_mse"], found["test_mse"]) == approx((train, test), rel=4e-8)
    assert (found["nonzero"], found["rows"]) == (nonzero, 490)
    assert readouts(f"regularization --example {example}")["test_mse"] == approx(test, rel=4e-8)


@pytest.mark.parametrize(
    ("scheme", "degree", "mse"),
    [
        ("kfold --folds 10", 1, 28.197592),
        ("kfold --folds 10", 5, 22.009801),
        ("kfold --folds 10", 15, 2615.9585),
        ("loo", 1, 26.385871),
        ("loo", 5, 20.220600),
        ("loo", 15, 110.70048),
    ],
)
def test_cross_validation(readouts, scheme, degree, mse):
    found = readouts(f"cv --data housing --no-shuffle --model polynomial --degree {degree} --scheme {scheme}")
    assert found["mean_score"] == approx(mse, rel=5e-8)


def test_line_fit_on_raw_housing(report, readouts):
    found = report("race --data housing --no-standardize --rate 0.01 --runners batch --start 0,0 --epochs 100")
    assert found["readouts"]["stable_rate"] == approx(0.00917981, abs=5e-9)
    assert found["readouts"]["condition"] == approx(948.03, abs=5e-3)
    assert found["readouts"]["minimum"] == approx([-0.843738, 32.540410], abs=5e-7)
    assert found["readouts"]["batch.state"] == "diverged"
    assert "the rate 0.01 is above the stable limit 0.0092" in found["notes"][0]
    fit = readouts("regression --data housing --test-share 0")
    assert (*fit["weights"], fit["intercept"]) == approx((-0.843738, 32.540410), abs=5e-7)


@pytest.mark.parametrize(
    ("example", "positive", "expected"),
    [("separable", "versicolor,virginica", (28, 0, 0, 10, 1)), ("versicolor", "versicolor", (6, 3, 9, 20, 0.782609))],
)
def test_iris(readouts, example, positive, expected):
    for found in readouts(f"{IRIS} --positive {positive}"), readouts(f"classification --example {example}"):
        assert [found[name] for name in ("tp", "fp", "fn", "tn", "auc")] == approx(expected, abs=5e-7)


@pytest.mark.parametrize(
    ("epochs", "batch", "sgd", "mini_batch"),
    [
        (100, (2.078390152, 0.716892853), (1.958955074, 1.096902032), (1.985957353, 1.034505226)),
        (20000, (1.969924812, 1.078947368), (1.957763501, 1.101787097), (1.974093990, 1.079089167)),
    ],
)
def test_small_line(readouts, epochs, batch, sgd, mini_batch):
    flags = f"race --no-standardize --no-shuffle --rate 0.01 --start 0,0 --batch-size 2 --epochs {epochs} --data"
    for found in readouts(flags, CASES / "small_line.csv"), readouts(f"race --example small-line --epochs {epochs}"):
        for name, position in ("batch", batch), ("sgd", sgd), ("mini-batch", mini_batch):
            assert found[f"{name}.position"] == approx(position, abs=5e-10)


def test_batch_descent_stops_in_the_false_minimum(readouts):
    found = readouts("race --surface double-well --runners batch --start 1.5,0 --steps 1000")
    assert found["batch.position"][0] == approx(0.930403, abs=5e-7)
    assert found["minimum"][0] == approx(-1.057454, abs=5e-7)
    assert found["batch.state"] == "trapped"


@pytest.mark.parametrize(("offset", "steps"), [("1e-3", 130), ("1e-16", 740)])
def test_leaving_the_saddle_without_noise(readouts, offset, steps):
    found = readouts(f"saddle --noise off --rate 0.05 --start 1.5,{offset} --steps 1000")
    assert found["median_escape_step"] == found["batch.escape_step"] == approx(steps, rel=0.01)
    assert found["adam.escape_step"] < 15


def test_scaling_keeps_the_skew_and_can_pass_one(readouts):
    found = readouts("scaling --data housing --method z-score --test-share 0")
    assert (found["skew_before"][0], found["skew_after"][0]) == approx((0.904519, 0.904519), abs=5e-7)
    assert (found["condition_before"], found["condition_after"]) == approx((948.03, 1), abs=5e-3)
    assert readouts(f"scaling {HOUSING} --method min-max")["test_max"][0] == approx(1.028286, abs=5e-7)


def test_the_sums_of_squares_fail_for_lasso(readouts):
    found = readouts("regression --example lasso")
    assert (found["ssr"] / found["sst"], found["train_r2"]) == approx((0.397321, 0.559412), abs=5e-7)
