from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats
from sklearn import metrics, preprocessing
from sklearn.datasets import load_diabetes, load_iris, load_wine
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from engine.metrics.confusion import Counts, Matrix
from engine.metrics.ranking import Ranking
from engine.metrics.regression import Errors
from engine.result import Undefined
from engine.scaling import Scaler
from tests.helpers import CASES, finish

tied_scores = st.integers(-3, 3).map(lambda n: n / 2) | st.floats(-5, 5)
cases = st.lists(st.tuples(st.booleans(), tied_scores), min_size=2, max_size=40)


def both_classes(rows):
    truth, scores = map(np.array, zip(*rows, strict=True))
    assume(0 < truth.sum() < len(truth))
    return truth, scores


@given(cases)
def test_areas_match_exact_fractions_and_scikit_learn(rows):
    truth, scores = both_classes(rows)
    ranking = Ranking.of(truth, scores)
    wins = [Fraction(1 + int(np.sign(p - n)), 2) for p in scores[truth] for n in scores[~truth]]
    assert ranking.auc == float(sum(wins) / len(wins))
    assert ranking.average_precision == approx(metrics.average_precision_score(truth, scores))
    assert Ranking.of(~truth, scores).auc == approx(1 - ranking.auc)
    assert Ranking.of(truth[::-1], scores[::-1]).average_precision == ranking.average_precision


@given(cases)
def test_the_drawn_curves_are_scikit_learn_s_and_enclose_the_areas(rows):
    truth, scores = both_classes(rows)
    ranking = Ranking.of(truth, scores)
    fpr, tpr, _thresholds = metrics.roc_curve(truth, scores, drop_intermediate=False)
    assert (list(ranking.curve.fpr), list(ranking.curve.tpr)) == (approx(fpr), approx(tpr))
    recall, precision = ranking.curve.precision_steps()
    assert np.trapezoid(precision, recall) == approx(ranking.average_precision)


@given(cases, tied_scores)
def test_counts_and_their_metrics(rows, threshold):
    truth, scores = both_classes(rows)
    ranking, called = Ranking.of(truth, scores), scores >= threshold
    counts = ranking.counts(threshold)
    assert [counts.tn, counts.fp, counts.fn, counts.tp] == list(metrics.confusion_matrix(truth, called).ravel())
    assert ranking.counts(ranking.tidy(threshold)) == counts
    assert (counts.recall, counts.f1, counts.accuracy, counts.balanced_accuracy) == approx(
        [
            score(truth, called)
            for score in (
                metrics.recall_score,
                metrics.f1_score,
                metrics.accuracy_score,
                metrics.balanced_accuracy_score,
            )
        ]
    )
    assert (counts.specificity, 1 - counts.fpr) == approx([metrics.recall_score(~truth, ~called)] * 2)
    if 0 < called.sum() < len(called):
        assert (counts.precision, counts.mcc) == approx(
            (metrics.precision_score(truth, called), metrics.matthews_corrcoef(truth, called))
        )
    else:
        assert isinstance(counts.mcc, Undefined)


@given(cases, st.floats(0.1, 10))
def test_the_best_thresholds_beat_all_others(rows, miss):
    truth, scores = both_classes(rows)
    ranking, others = Ranking.of(truth, scores), [*scores, 99]
    assert ranking.counts(ranking.best_f1()).f1 == approx(max(ranking.counts(one).f1 for one in others))
    costs = [miss * (truth & (scores < one)).sum() + (~truth & (scores >= one)).sum() for one in others]
    assert ranking.cost(ranking.cheapest(miss, 1), miss, 1) == approx(min(costs))


def test_what_does_not_exist_is_never_zero():
    counts = Counts(tp=0, fp=0, fn=0, tn=5)
    assert all(isinstance(score, Undefined) for score in (counts.precision, counts.recall, counts.f1, counts.mcc))
    assert isinstance(Errors(np.ones(1), np.zeros(1)).r2, Undefined)
    assert isinstance(Errors(np.full(7, 0.1), np.zeros(7)).r2, Undefined)


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3)), max_size=40))
def test_averages_over_many_classes(pairs):
    actual, predicted = np.array([*pairs, *((one, one) for one in range(4))], dtype=float).T
    matrix = Matrix.of(actual, predicted, 4)
    for average in "macro", "weighted":
        expected = metrics.precision_recall_fscore_support(actual, predicted, average=average)[:3]
        assert [getattr(matrix, average)(name) for name in ("precision", "recall", "f1")] == approx(expected)
    for within, name in ("actual", "true"), ("predicted", "pred"):
        assert matrix.shares(within) == approx(metrics.confusion_matrix(actual, predicted, normalize=name))


def test_a_million_scores_are_all_counted():
    found = finish("classification", cases=1_000_000)
    truth, scores = found.scored.truth, found.scored.scores
    assert found.counts.total == 1_000_000 > len(found.scored.dots)
    assert found.scored.ranking.auc == approx(metrics.roc_auc_score(truth, scores), abs=1e-12)
    assert found.scored.ranking.auc == approx(stats.norm.cdf(1.8 / 2**0.5), abs=2e-3)


@pytest.mark.parametrize(
    ("model", "oracle"),
    [
        ("logistic", LogisticRegression()),
        ("knn", KNeighborsClassifier()),
        ("tree", DecisionTreeClassifier(max_depth=3, random_state=0)),
        ("svm", SVC()),
    ],
)
def test_models_are_scored_on_held_out_rows_for_the_chosen_class(model, oracle):
    x, y = load_wine(return_X_y=True)
    x, unseen, y, answers = train_test_split(x[:, :2], y == 2, test_size=0.25, random_state=666)
    fitted = make_pipeline(preprocessing.StandardScaler(), oracle).fit(x, y)
    found = finish("classification", data="wine", features=("1", "2"), model=model, positive=("class_2",))
    assert found.scored.ranking.auc == approx(metrics.get_scorer("roc_auc")(fitted, unseen, answers))
    # predict() breaks a tie at one half towards the negative class, and a threshold towards the positive.
    called = fitted.predict_proba(unseen)[:, 1] >= 0.5 if model == "tree" else fitted.predict(unseen)
    assert found.counts.accuracy == approx(np.mean(called == answers))


def test_all_classes_at_once(readouts):
    x, unseen, y, answers = train_test_split(
        load_iris().data[:, :2], load_iris().target, test_size=0.5, random_state=666
    )
    fitted = make_pipeline(preprocessing.StandardScaler(), LogisticRegression()).fit(x, y)
    found = readouts("classification --example classes")
    assert found["matrix"] == metrics.confusion_matrix(answers, fitted.predict(unseen)).tolist()
    assert found["macro_auc"] == approx(metrics.roc_auc_score(answers, fitted.predict_proba(unseen), multi_class="ovr"))


def test_the_invented_test_follows_the_positive_class(readouts):
    assert readouts("classification --positive healthy")["auc"] == approx(readouts("classification")["auc"])


def test_roc_holds_still_while_pr_falls(readouts):
    found = readouts("classification --example rarer")
    assert found["auc"] == approx(found["pinned_auc"], abs=0.03)
    assert found["average_precision"] < found["pinned_average_precision"] / 2


def test_random_pairs_approach_the_area(readouts):
    for flags in "", "--data moons --model tree --depth 1":
        found = readouts(f"classification --example pairs {flags}")
        assert found["win_rate"] == approx(found["auc"], abs=0.03)


@given(st.lists(st.tuples(st.integers(-50, 50), st.integers(-50, 50)), min_size=2, max_size=30))
def test_regression_metrics(pairs):
    y, predicted = np.array(pairs).T / 7
    assume(np.ptp(y) > 0)
    errors = Errors(y, predicted)
    oracles = metrics.mean_absolute_error, metrics.mean_squared_error, metrics.root_mean_squared_error, metrics.r2_score
    assert (errors.mae, errors.mse, errors.rmse, errors.r2) == approx([oracle(y, predicted) for oracle in oracles])
    assert (errors.sst, errors.ssr) == approx((len(y) * y.var(), ((predicted - y.mean()) ** 2).sum()))


@given(st.integers(0, 1000), st.integers(0, 10))
def test_the_sums_add_up_for_least_squares_alone(seed, degree):
    assert finish("regression", seed=seed, degree=degree).judged.train.adds_up
    assert not finish("regression", seed=seed, line=(2.0, 48.0)).judged.train.adds_up


@pytest.mark.parametrize("flags", ["--standardize", "--no-standardize"])
def test_weights_are_in_original_units(readouts, flags):
    x, y = load_diabetes(return_X_y=True, scaled=False)
    found, plain = readouts(f"regression --data diabetes --test-share 0 {flags}"), LinearRegression().fit(x, y)
    assert [found["intercept"], *found["weights"]] == approx([plain.intercept_, *plain.coef_])
    found = readouts(f"regression --data diabetes --test-share 0 --alpha 2 {flags}")
    lasso = make_pipeline(preprocessing.StandardScaler(), Lasso(2, tol=1e-13, max_iter=10**5)).fit(x, y)
    assert x @ found["weights"] + found["intercept"] == approx(lasso.predict(x))


def test_points_can_be_moved_added_and_deleted_without_changing_the_split():
    before = finish("regression")
    after = finish("regression", moved=(3, 2.0, 80.0, 16, 5.0, 20.0), removed=(0,))
    assert list(after.is_held) == [*before.is_held[1:], False]
    x, y = after.points.x[:, 0], after.points.y
    assert (x[2], y[2], x[-1], y[-1]) == (2, 80, 5, 20)
    assert (after.best.weights[0], after.best.intercept) == approx(np.polyfit(x[~after.is_held], y[~after.is_held], 1))


SCALERS = {
    "min-max": preprocessing.MinMaxScaler,
    "z-score": preprocessing.StandardScaler,
    "robust": preprocessing.RobustScaler,
}


@given(
    st.sampled_from(list(SCALERS)),
    st.lists(st.tuples(st.integers(-3, 3), st.integers(0, 10**6)), min_size=1, max_size=20),
)
def test_scalers_match_scikit_learn_s(method, rows):
    x = np.array(rows, dtype=float)
    assert Scaler.named(method, x)(x + 1) == approx(SCALERS[method]().fit(x).transform(x + 1), abs=1e-9)


def test_scaling_changes_the_valley_and_the_neighbours():
    found = finish("scaling", show="neighbours")
    train, test = train_test_split(load_wine().data[:, [0, 12]], test_size=0.25, random_state=666)
    scaler = preprocessing.StandardScaler().fit(train)
    assert found.after.test == approx(scaler.transform(test))
    for side, change in (found.before, np.asarray), (found.after, scaler.transform):
        assert side.valley.condition == approx(np.linalg.cond(np.cov(change(train).T)))
        nearest = NearestNeighbors(n_neighbors=9).fit(change(train)).kneighbors(change([found.probe]))[1][0]
        assert set(side.near.rows) == set(nearest)


def test_descent_needs_the_steps_that_are_claimed():
    side = finish("scaling", "valley").before
    columns = np.column_stack([side.train[:, 0], np.ones(490)])
    hessian = columns.T @ columns / 490
    path = [side.valley.path(0)[0]]
    while np.linalg.norm(path[-1]) > np.linalg.norm(path[0]) / 1000:
        path.append(path[-1] - 2 / hessian.trace() * hessian @ path[-1])
    assert len(path) - 1 == side.valley.steps
    assert side.valley.path(5) == approx(np.array(path[:6]))


def test_refitting_on_the_test_rows_moves_them(readouts):
    assert readouts("scaling --example refit")["refit_shift"] > 0.1
    assert readouts("scaling --example refit --no-refit")["refit_shift"] == 0


@pytest.mark.parametrize("method", SCALERS)
def test_a_constant_column_is_named_and_scales_to_zero(method):
    found = finish("scaling", data=str(CASES / "constant_column.csv"), method=method)
    assert not found.after.train[:, 1].any()
    assert "Constant, and so of no use: room." in found.notes()
    assert isinstance(found.after.valley.condition, Undefined)
