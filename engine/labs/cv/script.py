"""Cross-validation as a script."""

from dataclasses import replace

from engine.export.script import Script, pipeline
from engine.labs.cv.result import ChoiceResult, CvResult, FoldsResult, PitfallResult, TrustResult
from engine.labs.cv.scoring import LOSSES
from engine.labs.cv.splits import Scheme

_SCORERS = {
    "mse": "neg_mean_squared_error",
    "rmse": "neg_root_mean_squared_error",
    "mae": "neg_mean_absolute_error",
    "balanced-accuracy": "balanced_accuracy",
    "f1": "f1_macro",
}


def write(result: CvResult) -> Script:
    setup, scheme = result.setup, result.settings.scheme_in_use()
    sample, recipe, script = setup.sample, setup.recipe, Script(sample=setup.sample)
    if setup.groups:
        script.extras["groups"] = setup.groups.values[sample.rows]
    test = "f_classif" if sample.classes else "f_regression"
    selection = f"SelectKBest({test}, k={recipe.keep})" if 0 < recipe.keep < len(sample.features) else ""
    knob = result.knob if isinstance(result, ChoiceResult) else ""
    area = "roc_auc_ovr" if len(sample.classes) > 2 else "roc_auc"
    scorer = area if setup.metric == "auc" else _SCORERS.get(setup.metric, setup.metric)
    script.add(f"""
        show("rows", len(y))
        make = lambda{" value" if knob else ""}: {pipeline(recipe.model, sample, first=selection, knob=knob)}
        scorer, sign = metrics.get_scorer("{scorer}"), {-1 if setup.metric in LOSSES else 1}

        def scores(model, X, y, folds):
            return sign * model_selection.cross_val_score(model, X, y, cv=folds, scoring=scorer)""")
    script.body.append("")
    match result:
        case FoldsResult():
            _add_folds(script, result, scheme)
            _add_scores(script, "scores(make(), X[train], y[train], folds)")
        case ChoiceResult():
            _add_folds(script, result, scheme)
            script.add(f"""
                tried = {result.ladder}
                means = np.array([scores(make(value), X[train], y[train], folds).mean() for value in tried])
                chosen = tried[np.nanargmax(sign * means)]
                show("mean_scores", means)
                show("chosen", chosen)""")
            _add_scores(script, "scores(make(chosen), X[train], y[train], folds)")
            script.add('show("test_score", sign * scorer(make(chosen).fit(X[train], y[train]), X[test], y[test]))')
        case TrustResult():
            for name in "holdout", "kfold":
                splitter = _splitter(replace(scheme, name=name, shuffle=True), "(SEED + turn) % 2**32")
                script.add(f"""
                    estimates = [scores(make(), X, y, {splitter}).mean() for turn in range({result.total})]
                    show("{name}_mean", np.mean(estimates))
                    show("{name}_sd", np.std(estimates, ddof=1))""")
        case PitfallResult():
            flawed, honest = (_splitter(one.plan.scheme) for one in (result.flawed, result.honest))
            if result.settings.pitfall == "selection":
                script.add(f"""
                    chosen_first = {selection}.fit_transform(X, y)  # The mistake.
                    show("flawed_score", scores(make(), chosen_first, y, {flawed}).mean())""")
            else:
                script.add(f'show("flawed_score", scores(make(), X, y, {flawed}).mean())')
            grouped = ".split(X, y, groups)" if result.settings.pitfall == "groups" else ""
            _add_scores(script, f"scores(make(), X, y, {honest}{grouped})")
    return script


def _add_scores(script: Script, call: str) -> None:
    script.add(f"""
        fold_scores = {call}
        show("fold_scores", fold_scores)
        show("mean_score", fold_scores.mean())""")


def _add_folds(script: Script, result: CvResult, scheme: Scheme) -> None:
    if scheme.test_share and scheme.name == "group":
        script.split(scheme.test_share, "len(np.unique(groups))")
        script.add("train, test = (np.flatnonzero(np.isin(groups, np.unique(groups)[side])) for side in (train, test))")
    elif scheme.test_share and scheme.name == "time-series":
        call = f"train_test_split(np.arange(len(y)), test_size={scheme.test_share}, shuffle=False)"
        script.add(f"train, test = model_selection.{call}")
    else:
        script.split(scheme.test_share)
    strata = "y[train]"
    if scheme.name == "stratified" and not result.setup.sample.classes:
        strata = 'np.digitize(y[train], np.quantile(y[train], [0.25, 0.5, 0.75], method="higher"))'
    if scheme.name == "holdout" and not scheme.shuffle:
        call = f"train_test_split(np.arange(len(train)), test_size={scheme.held_share}, shuffle=False)"
        script.add(f"folds = [model_selection.{call}]")
    else:
        grouped = ", groups[train]" if scheme.name == "group" else ""
        script.add(f"folds = list({_splitter(scheme)}.split(X[train], {strata}{grouped}))")


def _splitter(scheme: Scheme, seed: str = "SEED") -> str:
    order = f", shuffle=True, random_state={seed}" if scheme.shuffle else ""
    return (
        "model_selection."
        + {
            "holdout": f"ShuffleSplit(1, test_size={scheme.held_share}, random_state={seed})",
            "repeated-holdout": f"ShuffleSplit({scheme.repeats}, test_size={scheme.held_share}, random_state={seed})",
            "kfold": f"KFold({scheme.folds}{order})",
            "repeated": f"RepeatedKFold(n_splits={scheme.folds}, n_repeats={scheme.repeats}, random_state={seed})",
            "stratified": f"StratifiedKFold({scheme.folds}{order})",
            "group": f"GroupKFold({scheme.folds}{order})",
            "time-series": f"TimeSeriesSplit({scheme.folds})",
            "loo": "LeaveOneOut()",
        }[scheme.name]
    )
