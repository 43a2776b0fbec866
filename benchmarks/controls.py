"""Every slider and every drag of every view, from the input event to the paint that shows its Result."""

import sys
import time

import numpy as np
from bench import FRAME, bench_window, invented_table, report, rng
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from engine.controls import Choice, Number, Toggle
from engine.data import sources
from engine.descent.runner import Runner, roster
from engine.labs import TITLES, load_lab

LEFT = Qt.MouseButton.LeftButton
MOVES = {"default": 20, "tenfold": 8, "largest": 3}
# The longest wait for a complete Result, in milliseconds.
PATIENCE = {"default": 1500, "tenfold": 400, "largest": 400}
# A new surface has to be surveyed and contoured.
REBUILDS = {"race": {"rows", "condition", "test_share", "seed"}}


def sized(lab, settings, size):
    if size == "default":
        return settings
    is_largest = size == "largest"
    if lab == "saddle":
        return settings.replace(steps=20_000, particles=10_000) if is_largest else settings.replace(steps=3000)
    if lab == "bias-variance":
        return settings.replace(rows=1000 if is_largest else 200)
    if settings.data == "two-classes":
        return settings.replace(cases=1_000_000 if is_largest else 2000)
    if lab == "race" and not settings.has_rows():
        return settings.replace(steps=1_000_000 if is_largest else 1500)
    if getattr(settings, "show", "") == "pitfall":
        return None  # A pitfall has data of its own.
    if size not in sources.opened:
        sources.opened[size] = invented_table(322_000, 29) if is_largest else invented_table(4900, 2)
    one_feature = {"features": ("x1",)} if not is_largest and lab in ("regression", "regularization", "cv") else {}
    kept = {name: getattr(settings, name) for name in ("model", "degree", "own", "line") if hasattr(settings, name)}
    kept |= {"degree": 1} if is_largest and "degree" in kept else {}
    one_feature |= {"features": ("x1",)} if kept.get("own") else {}
    return settings.replace(data=size).replace(**one_feature).replace(**kept)


def variations(lab):
    """Each view first. Then whatever may bring out another control or another handle."""
    opening = lab.example(next(iter(lab.examples)))
    for view in opening.controls()["show"].options:
        yield view, opening.replace(show=view), True
    for name in lab.examples:
        yield name, lab.example(name), False
    for name, control in opening.controls().items():
        for value in control.options if isinstance(control, Choice) else [True] if isinstance(control, Toggle) else ():
            yield f"{name} {value}", opening.replace(**{name: value}), False


def timed_drag(window, widget, points, size):
    """Milliseconds to the first pixels of each move, and to the complete Result of the last."""
    page, firsts = window.page, []
    QTest.mousePress(widget, LEFT, pos=points[0].toPoint())
    window.pause(FRAME)
    for point in points[1:]:
        before, started = (page.settings, page.playback.at), time.perf_counter()
        QTest.mouseMove(widget, point.toPoint())
        if (page.settings, page.playback.at) != before:
            # At default size only a Result will do.
            window.until_painted(lambda: page.is_answered or (size != "default" and page.progress.isVisible()))
            firsts.append(1000 * (time.perf_counter() - (last := started)))
            shown = time.perf_counter()
            if point is not points[-1]:
                window.pause(FRAME - firsts[-1])
    if firsts and not page.is_finished:
        window.until_painted(lambda: page.is_finished, PATIENCE[size])
        shown = time.perf_counter()
    is_complete = page.is_finished
    QTest.mouseRelease(widget, LEFT, pos=points[-1].toPoint())
    return firsts, round(1000 * (shown - last), 1) if firsts and is_complete else None


def wandering(first, low, high, size):
    """A pointer's path, to places that no cache has met."""
    turns = np.linspace(0, 1, MOVES[size])[:, None] * rng.uniform(7, 11, 2) + rng.uniform(0, 6, 2)
    return [first, *(QPointF(*place) for place in low + np.subtract(high, low) * (1 + np.sin(turns)) / 2)]


def along(slider, size):
    """Around the present value: the far ends of a slider are other sizes of problem."""
    here, reach = slider.x_of(slider.value()), max(slider.width() / 8, 1.6 * slider.width() / (slider.maximum() or 1))
    return wandering(QPointF(here, 10), (here - reach, 10), (here + reach, 10), size)


def measure(window, name, size):
    lab, seen, ratio = load_lab(name), set(), window.devicePixelRatio()
    window.show_tab(name)
    window.page.form.more_button.click()

    def run(scene, settings, what, widget, path, field=""):
        times, complete = timed_drag(window, widget, path, size)
        if times:
            # scikit-learn's fits are the slow models.
            has_slow_model = name in ("cv", "classification") and settings.data in set(sources.WITH_CLASSES) - {
                "two-classes"
            }
            is_slow = size != "default" or has_slow_model
            target = 100 if is_slow else 2 * FRAME if field in REBUILDS.get(name, ()) else FRAME
            report(f"{name}, {scene}: {what}", times, round(target, 1), size=size, ratio=ratio, complete=complete)
        window.set_scene(name, settings, size != "default")

    for scene, settings, is_view in variations(lab):
        fields = {field for field, control in settings.controls().items() if isinstance(control, Number)}
        is_new = is_view or fields - settings.unused() - seen or (size == "default" and scene in lab.examples)
        if not (is_new or scene in ("own", "outlier")) or not (settings := sized(name, settings, size)):
            continue
        settings = settings.replace(seed=int(rng.integers(1000)))
        window.set_scene(name, settings, size != "default")
        if window.page.error:
            continue
        for field in sorted(fields):
            editor = window.page.form.editors[field]
            if editor.isVisible() and (is_view or field not in seen):
                seen.add(field)
                run(scene, settings, f"slider {field}", editor.slider, along(editor.slider, size), field)
        for key, panel in window.page.stage.view.panels.items():
            grips = panel.grips()[:2] if key == "Surface" else panel.grips()[:1] or [panel.room.center()]
            for place, grip in enumerate(grips):
                handle = key, place, bool(getattr(settings, "own", False))
                if panel.isVisible() and panel.drag_at(grip) and (is_view or handle not in seen):
                    seen.add(handle)
                    room = np.array(panel.room.size().toTuple())
                    what = "orbit" if place else f"drag in {panel.name}"
                    run(
                        scene,
                        settings,
                        what,
                        panel.surface,
                        wandering(grip, 0.2 * room, 0.8 * room, size),
                        "rows" * place,
                    )
    if size == "default":
        assert fields <= seen, f"never measured: {fields - seen}"
        if "runners" in lab.settings.controls():
            measure_runner(window, name, run)


def measure_runner(window, name, run):
    """The sliders behind a runner's gear."""
    settings = load_lab(name).settings().replace(runners=roster("adamw"))
    window.set_scene(name, settings)
    editor = window.page.form.editors["runners"]
    next(line for line in editor.lines if line.entry == 0).gear.click()
    for field, control in Runner.controls().items():
        if isinstance(control, Number) and (slider := editor.popup_form.editors[field].slider).isVisible():
            run("a runner", settings, f"slider {field}", slider, along(slider, "default"))
    editor.popup_form.window().close()


if __name__ == "__main__":
    with bench_window() as bench:
        for lab_name in sys.argv[2:] or TITLES:
            measure(bench, lab_name, sys.argv[1])
