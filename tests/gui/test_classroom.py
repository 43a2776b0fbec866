"""Lessons, Chinese, presenting and access."""

import re

import numpy as np
import pytest
from PySide6.QtCore import QLocale, QPointF, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QComboBox, QLabel, QLineEdit, QMessageBox

from engine.labs import TITLES
from engine.lessons.lesson import built_in, changed
from engine.text import LANGUAGES, language
from gui import theme
from gui.lessons.prose import Formula
from gui.plots import text as type_setting
from gui.plots.canvas import Canvas
from tests.gui.driver import file_named, pressing
from tests.helpers import DATA, VIEWS

Key = Qt.Key


def prose(app):
    QApplication.processEvents()
    return " ".join(label.text() for label in app.window.guide.panel.findChildren(QLabel) if label.isVisible())


@pytest.mark.parametrize("code", LANGUAGES)
def test_a_clicker_leads_through_every_lesson_and_nothing_clips(launch, monkeypatch, code):
    app, cut = launch(code), []
    guide, elide = app.window.guide, type_setting.QFontMetricsF.elidedText
    monkeypatch.setattr(
        type_setting.QFontMetricsF, "elidedText", lambda *given: (cut.append(given[1]), elide(*given))[1]
    )

    def check():
        app.page.playback.pause()
        app.picture()
        assert not app.page.error
        assert "{" not in prose(app)
        assert guide.panel.scroll_area.verticalScrollBar().maximum() == 0, prose(app)
        assert all(formula.size_in_use >= 13 for formula in guide.panel.findChildren(Formula))

    for name in built_in():
        guide.start(name)
        while guide.lesson:
            step = guide.staged.step
            check()
            if step.goal:
                before = prose(app)
                app.page.edits.replace_all(changed(app.settings, step.goal.solution))
                app.wait(lambda before=before: prose(app) != before)
                check()
            app.press(Key.Key_PageDown)
        assert guide.progress(name) == (0, True)
    assert sorted(set(cut)) == []


def test_a_lesson_asks_reveals_checks_a_goal_and_gives_the_user_s_state_back(launch):
    app = launch()
    app.open_tab("race")
    app.type("epochs", "77")
    mine = app.settings
    app.window.guide.offer_first()
    app.click(app.window.notice.act_button)
    assert "to 490 districts" in prose(app)
    app.click(app.window.guide.panel.next_button)
    app.settle()
    assert list(app.page.form.editors) == ["rate"]
    assert (app.page.desk.pointed, app.page.sidebar.isVisible()) == ("standings", False)
    app.type("rate", "0.02")
    app.settle()
    assert "reached the goal" not in prose(app)
    app.type("rate", "0.4")
    app.wait(lambda: "Rate 0.4 arrives" in prose(app))
    app.press(Key.Key_PageDown)
    assert "hidden" in app.headline
    app.click(app.window.guide.panel.answers[0])
    app.wait(lambda: "Not quite. The answer: Fly off" in prose(app))
    assert "the limit is 0.00918" in prose(app)
    app.click(app.window.guide.panel.leave_button)
    assert (app.settings, app.page.sidebar.isVisible()) == (mine, True)
    app.press(Key.Key_Z, control=True)
    assert app.settings.epochs == 10

    app = launch()
    app.window.guide.offer_first()
    assert app.window.notice.isHidden()
    app.menu("Gradient descent\tat step 3")
    assert app.window.guide.number == 3
    app.press(Key.Key_PageUp)
    assert app.window.guide.number == 2
    app.open_tab("cv")
    assert (app.window.guide.lesson, app.page.name) == (None, "cv")


def test_a_teacher_s_lesson_opens_like_any_file_and_its_text_stays_text(app, tmp_path):
    text = (DATA / "format1.toml").read_text("utf-8").replace("A line", "<img src='x.png'>")
    (tmp_path / "mine.toml").write_text(text.replace("{batch.updates}", "{nothing}"), "utf-8")
    with app.answering(file_named(tmp_path / "mine.toml")):
        app.menu("Open…")
    assert "<img src='x.png'>" in prose(app)
    assert {label.textFormat() for label in app.window.guide.panel.findChildren(QLabel)} == {Qt.TextFormat.PlainText}
    app.press(Key.Key_PageDown)
    with app.answering(pressing("Ok")):
        app.press(Key.Key_PageDown)
    assert app.messages[0].startswith("Step 2, text: There is no readout “nothing”")


def test_the_language_switches_live_with_the_state_kept(app):
    app.open_tab("saddle")
    app.slide(app.page.playback.slider, 0.5)
    app.open_tab("classification")
    app.page.edits.set({"positive": ("Healthy",)})
    before = app.result.readouts()
    app.click(app.window.menus.buttons["language"])
    assert (app.result.readouts(), app.window.tabs.tabText(1)) == (before, "鞍点")
    assert "“健康”" in app.headline
    box = QMessageBox(QMessageBox.Icon.NoIcon, "", "", QMessageBox.StandardButton.Cancel, app.window)
    assert box.buttons()[0].text() == "取消"
    app.open_tab("saddle")
    assert app.page.playback.at == 150
    app.press(Key.Key_Z, control=True)
    assert (app.page.name, app.settings.positive) == ("classification", ())
    app.click(app.window.menus.buttons["language"])
    assert "sick people" in app.headline


def test_the_language_follows_the_system_until_one_is_chosen(launch, monkeypatch):
    monkeypatch.setattr(QLocale, "system", lambda: QLocale("zh_CN"))
    app = launch(None)
    assert language() == "zh"
    app.menu("English")
    launch(None)
    assert language() == "en"


@pytest.mark.parametrize("name", TITLES)
def test_no_english_is_left_in_chinese(launch, monkeypatch, name):
    words, text = set(), Canvas.text
    monkeypatch.setattr(Canvas, "text", lambda *given, **named: (words.add(given[3]), text(*given, **named))[1])
    app = launch("zh")
    app.open_tab(name)
    app.click(app.page.form.more_button)
    for _lab, view in (pair for pair in VIEWS if pair[0] == name):
        app.choose("show", view)
        app.picture(app.window)
        words |= {widget.text() for kind in (QLabel, QAbstractButton) for widget in app.window.findChildren(kind)}
        words |= {
            scale.title
            for panel in app.page.stage.view.panels.values()
            if hasattr(panel, "xs")
            for scale in (panel.xs, panel.ys)
        }
    known = "lstat|medv|class_\\d|min-max|z-score|sin|bmi"
    assert {word for text in words for word in re.findall(r"\b[a-z]{3,}", re.sub(known, "", text))} == set()


def test_presenting_is_one_key_and_drags_still_land(app):
    app.open_tab("classification")
    app.press(Key.Key_F5)
    assert (app.window.isFullScreen(), theme.zoom(), app.page.sidebar.isVisible()) == (True, 1.5, False)
    app.window.activateWindow()
    plot = app.panel("Cases")
    app.drag(plot.surface, plot.point(0, 0.5) * 1.5, plot.point(2, 0.5) * 1.5)
    assert app.settings.threshold == pytest.approx(2, abs=0.02)
    app.press(Key.Key_Space)
    assert app.page.playback.is_playing
    app.press(Key.Key_Space)
    app.settle()
    app.press(Key.Key_F6)
    assert app.page.sidebar.isVisible()
    QTest.mouseClick(app.window.menus.buttons["controls"], Qt.MouseButton.LeftButton)
    assert not app.page.sidebar.isVisible()
    app.window.guide.start("classification")
    app.settle()
    assert not app.window.menus.buttons["controls"].isVisible()
    app.window.guide.leave()
    app.settle()
    assert app.window.menus.buttons["controls"].isVisible()
    app.press(Key.Key_Escape)
    assert (app.window.isFullScreen(), theme.zoom()) == (False, 1)


def test_the_text_size_is_adjustable_and_remembered(launch):
    app = launch()
    width = app.page.sidebar.width()
    app.press(Key.Key_Equal, control=True)
    assert app.page.sidebar.width() == round(1.1 * width)
    assert launch().page.sidebar.width() == round(1.1 * width)


def test_hidden_answers_show_no_metric_and_no_best_fit_until_revealed(app, monkeypatch):
    words, text = [], Canvas.text
    monkeypatch.setattr(Canvas, "text", lambda *given, **named: (words.append(given[3]), text(*given, **named))[1])
    app.open_tab("classification")
    app.press(Key.Key_F7)
    words.clear()
    app.picture(app.page)
    assert not re.findall(r"0\.\d{3}", " ".join(words))
    app.open_tab("regression")
    plot, best = app.panel("Points"), app.result.best
    on_line = plot.point(7.7, best.intercept + 7.7 * best.weights[0]).toPoint()
    assert app.picture(plot.surface).pixelColor(on_line).name() == theme.current().card
    app.click(app.panel("Scores").surface)
    assert app.picture(plot.surface).pixelColor(on_line).lightness() < 80
    assert "MSE" in app.headline


@pytest.mark.parametrize(
    ("name", "example", "panel", "field"),
    [
        ("race", "rosenbrock", "Surface", "start"),
        ("saddle", "stuck", "Surface", "start"),
        ("scaling", "outlier", "RawValues", "outlier"),
        ("scaling", "neighbours", "RawNeighbours", "probe"),
        ("regression", "squares", "Points", "moved"),
        ("regression", "own", "Points", "line"),
        ("bias-variance", "balanced", "Bundle", "probes"),
        ("bias-variance", "balanced", "Stack", "degree"),
        ("regularization", "lasso", "Paths", "alpha"),
        ("regularization", "geometry", "Geometry", "alpha"),
        ("classification", "disease", "Cases", "threshold"),
        ("classification", "disease", "Roc", "threshold"),
    ],
)
def test_what_can_be_dragged_can_be_done_by_keyboard(app, name, example, panel, field):
    app.open_tab(name, example)
    before, plot = getattr(app.settings, field), app.panel(panel)
    for _stop in range(80):
        if not plot.hasFocus():
            app.press(Key.Key_Tab)
    assert plot.hasFocus()
    for key in Key.Key_Return, *[Key.Key_Left, Key.Key_Down] * 6, Key.Key_Return:
        app.press(key)
    assert getattr(app.result.settings, field) != before or getattr(app.settings, field) != before
    app.press(Key.Key_Z, control=True)
    assert getattr(app.settings, field) == before


@pytest.mark.parametrize(("name", "view"), VIEWS)
def test_controls_and_plots_have_names_and_explanations(app, name, view):
    app.open_tab(name)
    app.choose("show", view)
    app.page.playback.pause()
    app.click(app.page.form.more_button)
    app.settle()
    kinds = QAbstractButton, QComboBox, QLineEdit, QAbstractSlider
    for control in (one for kind in kinds for one in app.page.findChildren(kind) if one.isVisible()):
        if control.focusPolicy() != Qt.FocusPolicy.NoFocus:
            assert control.accessibleName() or control.text()
            while not control.toolTip():
                control = control.parentWidget()
    for panel in app.page.stage.view.panels.values():
        assert (panel.accessibleName(), panel.accessibleDescription()) == (panel.title(), app.headline)
        assert panel.about.endswith(".")


def test_a_term_is_explained_on_hover(app):
    app.open_tab("classification")
    metrics = app.panel("Metrics")
    assert metrics.term_at(metrics.grips()[1]) == "Of the positive cases, the share that are found."
    QTest.mouseMove(metrics.surface, metrics.grips()[1].toPoint())
    QApplication.processEvents()
    assert app.page.desk.lit["formula"] == ("tp", "fn")
    assert metrics.term_at(QPointF(-5, -5)) == ""


def luminance(colour):
    channels = np.array(QColor(colour).getRgbF()[:3])
    return np.where(channels <= 0.04045, channels / 12.92, ((channels + 0.055) / 1.055) ** 2.4) @ [
        0.2126,
        0.7152,
        0.0722,
    ]


@pytest.mark.parametrize("look", [theme.LIGHT, theme.DARK])
def test_text_contrast_is_at_least_4_5(look):
    tinted = [theme.blend(look.card, colour, 0.2) for colour in (look.positive, look.negative)]
    tinted.append(theme.blend(look.card, look.accent, 0.14))
    pairs = [
        (text, ground) for text in (look.ink, look.muted, look.accent, look.error) for ground in (look.card, look.page)
    ]
    pairs += [(text, ground) for text in (look.ink, look.muted) for ground in (*tinted, look.line)]
    pairs += [(look.on_accent, look.accent), (look.card, look.ink), (look.ink, look.high), (look.ink, look.low)]
    for pair in pairs:
        darker, lighter = sorted(map(luminance, pair))
        assert (lighter + 0.05) / (darker + 0.05) >= 4.5, pair
