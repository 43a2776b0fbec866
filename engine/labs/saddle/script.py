"""The saddle as a script."""

import textwrap

from engine.descent.script import formula_functions, optimizer_call, optimizer_classes, update, updates
from engine.export.script import Script
from engine.labs.saddle.result import SaddleResult


def write(result: SaddleResult) -> Script:
    settings, saddle = result.settings, result.saddle
    script = Script(definitions=[*formula_functions(result.formula), *optimizer_classes(result.tracks)])
    falls = "".join(f" | ({side} * (along @ offset) > {saddle.reach})" for side in saddle.falling_sides)
    aimed = "draws" if settings.direction == "all" else "np.multiply.outer(along, draws[0])"
    script.add(f"""
        saddle, start = np.array({list(saddle.point)}), np.array({list(result.start)})
        along, across = np.array({list(saddle.along)}), np.array({list(saddle.across)})
        show("eigenvalues", np.linalg.eigvalsh(hessian(*saddle))[::-1])

        def push(t, draws):
            is_on = (sum(t >= flip for flip in {list(settings.flips)}) + {settings.noise}) % 2
            return is_on * {settings.strength} * {aimed}

        def has_escaped(theta):
            offset = (theta.T - saddle).T
            is_low = loss(*theta) <= max(loss(*saddle), loss(*start))
            return ((abs(across @ offset) > {saddle.reach}) & is_low){falls}

        noise = stream("noise").normal(size=({settings.steps}, 2))""")
    has_swarm = result.swarm is not None and result.has_noise
    for track in result.tracks:
        name = track.course.badge.name
        _add_loop(
            script,
            "start",
            optimizer_call(track.course),
            updates(track),
            update(track.course, "gradient(*theta) + push(t, noise[t])"),
        )
        script.add(f"""
            show("{name}.position", theta)
            show("{name}.loss", loss(*theta))
            show("{name}.escape_step", escape if np.isfinite(escape) else None)""")
        if track is result.tracks[0] and not has_swarm:
            script.add(_SHARE)
    if has_swarm:
        course = result.tracks[0].course
        script.body += [
            "",
            'swarm = stream("swarm")',
            'np.seterr(all="ignore")  # Particles that have escaped may overflow.',
        ]
        step = update(course, "gradient(*theta) + push(t, swarm.normal(size=theta.shape))")
        _add_loop(
            script,
            f"np.tile(start[:, None], {settings.particles})",
            optimizer_call(course),
            f"range({settings.steps}):",
            step,
        )
        script.add(_SHARE)
    return script


_SHARE = """
show("escaped_share", np.isfinite(escape).mean())
show("median_escape_step", np.median(escape) if np.isfinite(np.median(escape)) else None)"""


def _add_loop(script: Script, start: str, optimizer: str, steps: str, step: str) -> None:
    script.body.append(
        textwrap.dedent(f"""
        theta, optimizer = {start}, {optimizer}
        escape = np.where(has_escaped(theta), 0, np.inf)
        for t in {steps}
            {step}
            escape = np.where(has_escaped(theta), np.minimum(escape, t + 1), escape)""")
    )
