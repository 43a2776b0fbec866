"""The window and the page, which all tabs share."""

import dataclasses
import gc
import threading

import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QUndoCommand

from engine.errors import checkpoint
from gui import theme

Key = Qt.Key


def replace_run(page, run):
    page.jobs._lab = dataclasses.replace(page.lab, run=run)


def stall(page):
    """Makes the lab's next runs wait before their first Result, until the returned event is set."""
    go = threading.Event()

    def run(settings):
        while not go.wait(0.005):
            checkpoint()
        yield from page.lab.run(settings)

    replace_run(page, run)
    return go


def test_tabs_are_built_when_first_shown(app):
    assert list(app.window.pages) == ["race"]
    app.press(Key.Key_7, control=True)
    assert list(app.window.pages) == ["race", "cv"]


def test_a_hidden_tab_stops_its_playback_and_its_job(app):
    app.open_tab("race")
    race = app.page
    app.type("epochs", "100000")
    app.click(race.playback.play_button)
    app.wait(lambda: race.is_answered)
    app.open_tab("saddle")
    reached = race.result
    app.qtbot.wait(150)
    assert not race.playback.is_playing
    assert race.result is reached
    assert race.jobs.take() is None
    app.press(Key.Key_1, control=True)
    app.wait(lambda: race.result is not reached)


def test_a_drag_leaves_one_entry_in_memory(app):
    def entries():
        gc.collect()
        return sum(isinstance(one, QUndoCommand) for one in gc.get_objects())

    app.open_tab("classification")
    before = entries()
    app.slide(app.editor("separation").slider, 0.8)
    assert entries() <= before + 1


def test_one_drag_is_one_undo_and_undo_finds_its_tab(app):
    app.open_tab("classification")
    app.slide(app.editor("separation").slider, 0.8)
    first = app.settings
    app.slide(app.editor("separation").slider, 0.3)
    second = app.settings
    app.open_tab("cv")
    assert app.window.session.history.count() == 2
    app.press(Key.Key_Z, control=True)
    assert (app.page.name, app.result.settings) == ("classification", first)
    app.press(Key.Key_Y, control=True)
    assert app.result.settings == second != first


def test_reset_returns_to_the_example_and_new_seed_changes_only_the_seed(app):
    app.open_tab("regularization", "ridge")
    example = app.settings
    app.click(app.page.sidebar.seed_button)
    assert app.settings != example == app.settings.replace(seed=example.seed)
    assert app.page.sidebar.examples.currentIndex() == -1
    app.click(app.page.sidebar.reset_button)
    assert (app.settings, app.page.sidebar.examples.currentData()) == (example, "ridge")


def test_typed_nonsense_is_explained_and_changes_nothing(app):
    app.open_tab("race")
    app.type("epochs", "many")
    editor = app.editor("epochs")
    assert (editor.error.text(), editor.box.text()) == ("Epochs must be a number, not “many”.", "10")
    app.type("rate", "0,02")
    assert app.settings.rate == 0.02
    assert editor.error.isHidden()


def test_playback_plays_steps_scrubs_and_keeps_its_place(app):
    app.open_tab("saddle")
    bar = app.page.playback
    app.slide(bar.slider, 0.5)
    assert bar.at == 150
    app.click(bar.forward_button)
    app.click(bar.forward_button)
    app.click(bar.back_button)
    app.type("rate", "0.02")
    app.settle()
    assert (bar.at, bar.caption.text) == (151, "step 151 of 300")
    app.page.setFocus()
    app.press(Key.Key_Left)
    assert bar.at == 150
    app._pick(bar.speed, "4")
    app.page.setFocus()
    app.press(Key.Key_Space)
    assert bar.is_playing
    app.wait(lambda: not bar.is_playing)
    assert bar.at == 300


def test_a_sweep_is_one_undo_and_yields_to_the_user(app):
    app.open_tab("regularization")
    app.click(app.page.playback.play_button)
    app.wait(lambda: app.settings.alpha > 0.02)
    app.type("alpha", "0.003")
    assert not app.page.playback.is_playing
    assert (app.result.solution.alpha, app.window.session.history.count()) == (0.003, 2)


def test_slow_work_shows_progress_marks_the_picture_and_can_be_cancelled(app):
    app.open_tab("cv")
    page, old = app.page, app.result
    go = stall(page)
    app.type("degree", "2")
    assert page.progress.isHidden()
    app.wait(lambda: page.progress.isVisible() and page.stage.view.veil.text)
    assert (page.stage.view.veil.text, page.result) == ("Out of date", old)
    app.click(page.progress.cancel_button)
    go.set()
    app.qtbot.wait(100)
    assert (page.stage.view.veil.text, page.result) == ("Out of date", old)
    app.click(page.progress.resume_button)
    assert app.result.settings.degree == 2
    assert page.progress.isHidden()
    assert page.stage.view.veil.isHidden()


def test_an_edit_interrupts_a_job_that_has_nothing_to_show(app):
    app.open_tab("cv")
    stall(app.page)
    app.type("degree", "2")
    app.wait(lambda: app.page.progress.isVisible())
    replace_run(app.page, app.page.lab.run)
    app.type("degree", "3")
    assert app.result.settings.degree == 3


def test_a_long_run_streams(app):
    app.open_tab("race")
    app.type("epochs", "100000")
    app.wait(lambda: app.page.progress.isVisible() and app.page.progress.bar.value() > 0)
    assert app.page.stage.view.veil.isHidden()
    assert 0 < app.page.result.progress < 1


def test_errors_appear_in_the_tab_over_the_last_picture(app, caplog):
    app.open_tab("cv")
    old = app.result
    app.type("folds", "500")
    assert app.headline == "490 rows are too few for 500 folds. Use fewer folds."
    assert (app.result, app.page.stage.view.veil.text) == (old, "Out of date")
    replace_run(app.page, lambda settings: iter([1 / 0]))
    app.type("folds", "5")
    assert "a fault in fitlens (division by zero)" in app.headline
    assert "ZeroDivisionError" in caplog.text


@pytest.mark.parametrize(("mode", "look"), [("dark", theme.DARK), ("light", theme.LIGHT)])
def test_a_theme_reaches_the_cached_plots_and_is_remembered(app, mode, look):
    app.open_tab("race")
    app.window.looks.set_theme("light" if mode == "dark" else "dark")
    before = app.picture(app.panel("Surface").surface)
    app.window.looks.set_theme(mode)
    after, inside = (
        app.picture(app.panel("Surface").surface),
        (app.panel("Surface").area.topLeft() + QPointF(9, 9)).toPoint(),
    )
    assert after.pixelColor(1, 1).name() == look.card
    assert after.pixelColor(inside) != before.pixelColor(inside)
    assert app.window.preferences.value("theme") == mode


def test_any_panel_can_fill_the_tab(app):
    app.open_tab("classification")
    app.click(app.panel("Roc").fill_button)
    assert list(app.page.stage.view.panels) == ["Roc"]
    assert app.panel("Roc").size() == app.page.stage.view.size()
    app.page.setFocus()
    app.press(Key.Key_Escape)
    assert len(app.page.stage.view.panels) == 5
