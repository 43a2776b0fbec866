"""Regularization as a script."""

from engine.export.script import Script, pipeline
from engine.labs.regularization.result import PathResult, RegularizationResult
from engine.models import Model


def write(result: RegularizationResult) -> Script:
    settings, problem = result.settings, result.problem
    script = Script(sample=problem.sample)
    script.add('show("rows", len(y))')
    script.split(settings.test_share)
    if isinstance(result, PathResult):
        _add_penalty(script, result)
    else:
        script.add(f"""
            model = LeastSquares({problem.degree}).fit(X[train], y[train])
            show("nonzero", np.count_nonzero(model.weights_))""")
    for side in ("train", "test")[: 1 + bool(settings.test_share)]:
        script.add(f"""
            show("{side}_mse", metrics.mean_squared_error(y[{side}], model.predict(X[{side}])))
            show("{side}_r2", model.score(X[{side}], y[{side}]) if np.ptp(y[{side}]) else None)""")
    return script


def _add_penalty(script: Script, result: PathResult) -> None:
    settings, problem, degree = result.settings, result.problem, result.problem.degree
    if problem.only:
        script.add(f"X = powers(X, {degree})[:, {list(problem.only)}]  # The two weights in view.")
        degree = 1

    def model_of(penalty: str) -> str:
        return pipeline(Model(penalty, settings.standardize, degree), problem.sample, settings.mix, knob="alpha")

    script.add(f"make = lambda value: {model_of(settings.penalty)}")
    if result.validation and settings.choose != "by-hand":
        rows = "train" if settings.test_share else 'stream("folds").permutation(train)'
        script.add(f"""
            alphas = np.array({result.validation.alphas.tolist()})
            rows = {rows}
            task = dict(X=X[rows], y=y[rows], cv={settings.folds}, scoring="neg_mean_squared_error")
            errors = -np.array([model_selection.cross_val_score(make(alpha), **task) for alpha in alphas])
            mean, best = errors.mean(axis=1), errors.mean(axis=1).argmin()
            one_se = alphas[mean <= mean[best] + errors[best].std(ddof=1) / np.sqrt({settings.folds})].max()
            show("best_alpha", alphas[best])
            show("one_se_alpha", one_se)
            alpha = {"alphas[best]" if settings.choose == "best" else "one_se"}""")
    else:
        script.add(f"alpha = {result.solution.alpha}")
    script.add("""
        model = make(alpha).fit(X[train], y[train])
        show("alpha", alpha)
        show("weights", model[-1].coef_)
        show("weight_norm", np.linalg.norm(model[-1].coef_))
        show("nonzero", np.count_nonzero(abs(model[-1].coef_) > 1e-13 * abs(model[-1].coef_).max()))""")
    if result.rival:
        script.add(f"""
            value = {result.rival.alpha}  # The other penalty, at the same training error.
            rival = {model_of(result.rival.path.name)}.fit(X[train], y[train])
            show("rival_nonzero", np.count_nonzero(rival[-1].coef_))""")
