"""Checks that hold for every member of the registry. An error while painting fails the test."""

import random
import re

import pytest
from PySide6.QtCore import QEvent, QPointF
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from engine.labs import TITLES, load_lab
from gui import theme
from gui.form.editors import NumberEditor
from gui.plots.canvas import Canvas
from gui.plots.desk import Desk, Frame
from gui.stage import Stage
from tests.helpers import VIEWS, at_extremes, degenerate_tables, some_results


@pytest.fixture
def show(qtbot, monkeypatch):
    """Paints a Result with the pointer over each panel, and checks every word that is drawn."""
    words, text, stages = [], Canvas.text, {}
    monkeypatch.setattr(Canvas, "text", lambda *given, **named: (words.append(given[3]), text(*given, **named))[1])
    theme.apply("light")

    def paint(name, result):
        if name not in stages:
            stages[name] = Stage(name, Desk.idle())
            stages[name].resize(986, 590)
            stages[name].show()
        stage, timeline = stages[name], result.timeline()
        words.clear()
        for at in [timeline.place] if timeline.edit_for else [0, timeline.end]:
            stage.show_frame(Frame(result, result.settings, at, is_playing=False))
            stage.grab()
        for panel in stage.view.panels.values():
            words.append(panel.hint_at(QPointF(panel.surface.rect().center())))
        assert len(words) > len(stage.view.panels)
        assert not [word for word in words if re.search(r"\b(nan|inf)\b", word)], result.settings

    yield paint
    for stage in stages.values():
        stage.deleteLater()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


@pytest.mark.parametrize(("name", "view"), VIEWS)
def test_extremes_and_degenerate_data_can_be_drawn(show, tmp_path, name, view):
    lab = load_lab(name)
    base = lab.settings().replace(show=view)
    tables = [base.replace(data=path) for path in degenerate_tables(tmp_path)] if name != "saddle" else []
    for settings in *at_extremes(base), *tables:
        for result in (some_results(lab, settings, most=2) or [])[-1:]:
            show(name, result)


@pytest.mark.parametrize("name", TITLES)
def test_every_example_opens_and_survives_drags_off_every_panel(app, name):
    for example in load_lab(name).examples:
        app.open_tab(name, example)
        assert not app.page.error
        assert app.headline == app.result.takeaway(app.page.playback.at)
        for panel in list(app.page.stage.view.panels.values()):
            if panel.isVisible():
                centre = panel.surface.rect().center()
                QTest.mouseMove(panel.surface, centre)
                app.drag(panel.surface, centre, QPointF(-300, 2000), steps=2)
        assert not app.page.error


@pytest.mark.parametrize("name", TITLES)
def test_no_stale_result_after_200_quick_edits(app, name):
    app.open_tab(name)
    page, rng, asked, drawn = app.page, random.Random(name), [], []
    page.edits.changed.connect(lambda: asked.append(page.settings))
    page.presented.connect(lambda: drawn.append(next(n for n, one in enumerate(asked) if one is page.result.settings)))
    sliders = [
        editor.slider
        for editor in page.form.editors.values()
        if isinstance(editor, NumberEditor) and editor.isVisible()
    ]
    while len(asked) < 200:
        slider = rng.choice(sliders)
        app.click(slider, QPointF(slider.width() * rng.uniform(0.1, 0.6), 10))
        if rng.random() < 0.5:
            app.qtbot.wait(2)
    assert app.result.settings == page.settings
    assert app.result.readouts() == page.lab.finish(page.settings).readouts()
    assert drawn == sorted(drawn)
    assert len(set(drawn)) > 5


@pytest.mark.parametrize("name", TITLES)
def test_playback_changes_the_picture_and_scrubbing_back_restores_it(app, name):
    app.open_tab(name)
    bar = app.page.playback
    app.slide(bar.slider, 0.25)
    before = app.picture()
    app.slide(bar.slider, 0.8)
    assert app.picture() != before
    app.slide(bar.slider, 0.25)
    if not bar.timeline.edit_for:
        # The first picture was drawn piece by piece, so compare two that were each drawn at once.
        before = app.picture()
        app.slide(bar.slider, 0.9)
        app.slide(bar.slider, 0.25)
    assert app.picture() == before
