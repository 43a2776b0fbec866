"""The race as a script."""

from engine.descent.fits import Fit, LineFit
from engine.descent.script import formula_functions, optimizer_call, optimizer_classes, update, updates
from engine.export.script import Script
from engine.labs.race.result import RaceResult


def write(result: RaceResult) -> Script:
    surface, script = result.surface, Script()
    if isinstance(surface, Fit):
        script.sample = surface.sample
        _add_fit(script, result, surface)
    else:
        script.definitions += formula_functions(result.formula)
    script.definitions += optimizer_classes(result.tracks)
    if surface.minimum:
        script.add(f"""
            minimum = np.array({list(surface.minimum)})
            minimum -= np.linalg.pinv(hessian(*minimum)) @ gradient(*minimum)  # Newton's method finds nothing lower.
            low, high = np.linalg.eigvalsh(hessian(*minimum))
            show("minimum", minimum)""")
        script.body += ['show("stable_rate", 2 / high)'] * bool(surface.stable_rate)
        script.body += ['show("condition", high / low)'] * bool(surface.condition)
    for track in result.tracks:
        course, name = track.course, track.course.badge.name
        feed = f"\nrows = batches({course.batch_size})" if course.is_noisy else ""
        script.body += ["", f"theta, optimizer = np.array({list(course.start)}), {optimizer_call(course)}{feed}"]
        script.add(f"""
            for t in {updates(track)}
                {update(course, "gradient(*theta, next(rows))" if course.is_noisy else "gradient(*theta)")}
            show("{name}.position", theta)
            show("{name}.loss", loss(*theta))""")
    return script


def _add_fit(script: Script, result: RaceResult, fit: Fit) -> None:
    is_line = isinstance(fit, LineFit)
    loss = "np.mean((w * x + b - y) ** 2) / 2" if is_line else "np.logaddexp(0, (1 - 2 * y) * (w * x + b)).mean()"
    script.add("x = StandardScaler().fit_transform(X)[:, 0]" if result.settings.standardize else "x = X[:, 0]")
    script.add(f"""
        show("rows", len(y))

        def predict(w, b, x):
            return {"w * x + b" if is_line else "0.5 + 0.5 * np.tanh(0.5 * (w * x + b))  # The sigmoid."}

        def loss(w, b):
            return {loss}

        def gradient(w, b, rows=slice(None)):
            errors = predict(w, b, x[rows]) - y[rows]
            return np.array([np.mean(errors * x[rows]), errors.mean()])

        def hessian(w, b):
            design = np.array([x, np.ones(len(x))])
            return design{"" if is_line else " * predict(w, b, x) * (1 - predict(w, b, x))"} @ design.T / len(x)""")
    if any(track.course.is_noisy for track in result.tracks):
        order = 'stream(f"order {block}").permuted(passes, axis=1)' if result.settings.shuffle else "passes"
        script.body.append("")
        script.add(f"""
            def batches(size):
                passes = np.tile(np.arange(len(x)), (max(1, 4096 // len(x)), 1))
                for block in itertools.count():
                    for order in {order}:
                        yield from np.split(order, range(size, len(x), size))""")
    script.body.append("")
