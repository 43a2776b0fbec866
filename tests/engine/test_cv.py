import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn import model_selection as selection
from sklearn.datasets import load_diabetes, load_iris
from sklearn.feature_selection import SelectKBest, f_classif, f_regression
from sklearn.linear_model import Lasso, LinearRegression, LogisticRegression, Ridge
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

from engine.data.generators import GENERATORS
from engine.data.sample import split
from engine.labs.cv.splits import MOST_MAPPED, TESTS, VALIDATES
from tests.helpers import CASES, finish, write_csv

IRIS, DIABETES = load_iris(return_X_y=True), load_diabetes(return_X_y=True, scaled=False)
SHUFFLED = {"shuffle": True, "random_state": 666}


@pytest.mark.parametrize(
    ("changes", "splitter"),
    [
        ({"scheme": "holdout"}, selection.ShuffleSplit(1, test_size=0.3, random_state=666)),
        ({"scheme": "repeated-holdout", "test_share": 0.2}, selection.ShuffleSplit(5, test_size=0.2, random_state=666)),
        ({"scheme": "kfold"}, selection.KFold(7)),
        ({"scheme": "kfold", "shuffle": True}, selection.KFold(7, **SHUFFLED)),
        ({"scheme": "repeated"}, selection.RepeatedKFold(n_splits=7, n_repeats=5, random_state=666)),
        ({"scheme": "stratified"}, selection.StratifiedKFold(7)),
        ({"scheme": "stratified", "shuffle": True}, selection.StratifiedKFold(7, **SHUFFLED)),
        ({"scheme": "group"}, selection.GroupKFold(7)),
        ({"scheme": "time-series"}, selection.TimeSeriesSplit(7)),
        ({"scheme": "loo"}, selection.LeaveOneOut()),
    ],
)
def test_folds_are_scikit_learn_s(changes, splitter):
    plan = finish("cv", data="patients", model="tree", folds=7, **changes).evaluation.plan
    groups = np.repeat(np.arange(30), 6) if changes["scheme"] == "group" else None
    expected = [(list(train), list(held)) for train, held in splitter.split(plan.working.x, plan.working.y, groups)]
    assert [(list(fold.train(180)), list(fold.held)) for fold in plan.folds] == expected
    assert [list(np.flatnonzero(line == VALIDATES)) for line in plan.map] == [sorted(held) for _train, held in expected]


@pytest.mark.parametrize(
    ("changes", "steps", "scoring"),
    [
        ({"metric": "r2"}, [LinearRegression()], "r2"),
        ({"model": "ridge", "alpha": 30.0}, [Ridge(30)], "neg_mean_squared_error"),
        (
            {"model": "lasso", "alpha": 2.0, "metric": "mae"},
            [Lasso(2, tol=1e-13, max_iter=10**5)],
            "neg_mean_absolute_error",
        ),
        ({"model": "knn", "metric": "rmse"}, [KNeighborsRegressor()], "neg_root_mean_squared_error"),
        ({"model": "tree"}, [DecisionTreeRegressor(max_depth=3, random_state=0)], "neg_mean_squared_error"),
        ({"keep": 3}, [SelectKBest(f_regression, k=3), LinearRegression()], "neg_mean_squared_error"),
    ],
)
def test_scores_of_numbers(changes, steps, scoring):
    expected = selection.cross_val_score(make_pipeline(StandardScaler(), *steps), *DIABETES, cv=10, scoring=scoring)
    assert finish("cv", data="diabetes", **changes).evaluation.values == approx(np.abs(expected))


@pytest.mark.parametrize(
    ("changes", "steps", "scoring"),
    [
        ({}, [LogisticRegression()], "accuracy"),
        ({"metric": "auc"}, [LogisticRegression()], "roc_auc_ovr"),
        ({"model": "knn", "metric": "f1"}, [KNeighborsClassifier()], "f1_macro"),
        (
            {"model": "tree", "metric": "balanced-accuracy"},
            [DecisionTreeClassifier(max_depth=3, random_state=0)],
            "balanced_accuracy",
        ),
        ({"keep": 1}, [SelectKBest(f_classif, k=1), LogisticRegression()], "accuracy"),
    ],
)
def test_scores_of_classes(changes, steps, scoring):
    expected = selection.cross_val_score(make_pipeline(StandardScaler(), *steps), *IRIS, cv=4, scoring=scoring)
    assert finish("cv", data="iris", scheme="stratified", folds=4, **changes).evaluation.values == approx(expected)


@given(st.integers(0, 10**6), st.sampled_from(["loo", "kfold", "time-series", "repeated-holdout"]), st.integers(0, 6))
def test_each_shortcut_equals_the_plain_refit(seed, scheme, degree):
    found = finish("cv", data="sine", seed=seed, scheme=scheme, degree=degree, folds=3)
    sample, done = found.setup.sample, found.evaluation
    for fold, outcome in zip(done.plan.folds, done.outcomes, strict=True):
        train = fold.train(60)
        fit = np.polynomial.Chebyshev.fit(sample.x[train, 0], sample.y[train], degree)
        assert outcome.predicted == approx(fit(sample.x[fold.held, 0]), rel=1e-8, abs=1e-9)
        assert outcome.curve == approx(fit(sample.curve_x), rel=1e-8, abs=1e-9)


def test_leaving_out_a_row_that_the_fit_passes_through(tmp_path):
    data = write_csv(tmp_path / "lone.csv", x=[0, 0, 1, 1, 5], y=[1, 3, 4, 6, 0])
    assert finish("cv", data=data, scheme="loo", degree=2).evaluation.values == approx([4, 4, 4, 4, 17**2])


def test_the_whole_procedure_is_a_grid_search():
    found = finish("cv", data="sine", show="choose", model="ridge", degree=9)
    sample = found.setup.sample
    x, unseen, y, answers = selection.train_test_split(sample.x, sample.y, test_size=0.25, random_state=666)
    model = make_pipeline(PolynomialFeatures(9, include_bias=False), StandardScaler(), Ridge())
    search = selection.GridSearchCV(model, {"ridge__alpha": found.ladder}, cv=10, scoring="neg_mean_squared_error")
    search.fit(x, y)
    assert found.means == approx(-search.cv_results_["mean_test_score"])
    assert (found.best, found.test_score) == approx(
        (search.best_params_["ridge__alpha"], -search.score(unseen, answers))
    )
    assert (found.plan.map[:, -15:] == TESTS).all()


def test_all_degrees_at_once_equal_one_at_a_time():
    means = finish("cv", show="choose").means
    assert [finish("cv", degree=degree, test_share=0.25).evaluation.mean for degree in (1, 8, 15)] == approx(
        means[[0, 7, 14]]
    )


def test_test_rows_are_later_in_time_or_of_other_groups():
    assert finish("cv", scheme="time-series", test_share=0.2).evaluation.plan.test.rows.min() == 392
    plan = finish("cv", data="patients", scheme="group", test_share=0.2).evaluation.plan
    patient = GENERATORS["patients"](666).column("patient").values
    assert not set(patient[plan.test.rows]) & set(patient[plan.working.rows])


def test_k_fold_varies_less_than_hold_out(readouts):
    found = readouts("cv --example trust")
    assert found["holdout_sd"] > 5 * found["kfold_sd"] > 0


def test_sorted_iris_fails_without_shuffling(readouts):
    found = readouts("cv --example sorted")
    assert (found["flawed_score"], found["mean_score"]) == (0, approx(0.95, abs=0.03))


@pytest.mark.parametrize("pitfall", ["groups", "selection"])
def test_leaks_find_skill_where_there_is_none(pitfall):
    runs = [finish("cv", pitfall, seed=seed) for seed in range(8)]
    assert min(run.flawed.mean for run in runs) > 0.8
    assert np.mean([run.honest.mean for run in runs]) == approx(0.5, abs=0.08)


def test_undefined_folds_give_their_reason_and_a_pooled_score(report):
    found = report("cv --scheme loo --metric r2 --degree 1")
    assert (found["readouts"]["mean_score"], set(found["readouts"]["fold_scores"])) == (None, {None})
    assert found["readouts"]["pooled_score"] == approx(1 - 26.385871 / 7.857271**2, abs=1e-6)
    assert "undefined on one row. Pooled" in found["notes"][0]
    assert "no held-out row is “versicolor”" in report("cv --data iris --metric auc")["notes"][0]


def test_a_class_of_one(readouts, refusal):
    data = CASES / "class_of_one.csv"
    assert "“yew” has only 1 row" in refusal("cv --scheme stratified --folds 2 --data", data)
    assert readouts("cv --scheme loo --model knn --k 1 --data", data)["mean_score"] == approx(10 / 11)


def test_the_map_of_many_rows_is_thinned_and_the_scores_are_not(tmp_path):
    x = np.random.default_rng(0).uniform(size=20_000)
    found = finish("cv", data=write_csv(tmp_path / "many.csv", x=x, y=np.sin(9 * x)))
    assert found.evaluation.plan.map.shape == (10, MOST_MAPPED)
    assert sum(len(outcome.y) for outcome in found.evaluation.outcomes) == 20_000


@given(st.integers(10, 3000), st.floats(0.001, 0.9), st.integers(0, 2**32 - 1), st.booleans())
def test_the_split_is_scikit_learn_s(count, share, seed, shuffle):
    theirs = selection.train_test_split(np.arange(count), test_size=share, random_state=seed, shuffle=shuffle)
    assert [side.tolist() for side in split(count, share, seed, shuffle)] == [side.tolist() for side in theirs]
