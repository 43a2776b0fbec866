"""What can be dragged and clicked in each tab."""

import numpy as np
from PySide6.QtCore import QPoint, QPointF, QRectF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from pytest import approx

from gui.plots.table import line_areas


def test_dragging_the_start_moves_every_runner_and_not_the_axes(app):
    app.open_tab("race")
    axes = app.panel("Surface").xs
    app.drag_in("Surface", app.result.start, (-15, 28))
    assert [(track.x[0], track.y[0]) for track in app.result.tracks] == [approx((-15, 28), abs=0.1)] * 3
    assert app.panel("Surface").xs == axes


def test_runners_are_ticked_added_and_given_their_own_settings(app):
    app.open_tab("race")
    roster = app.editor("runners")
    app.tick(roster.lines[1].check)
    app.tick(roster.lines[4].check)
    roster.menu.aboutToShow.emit()
    roster.menu.actions()[0].trigger()
    assert [track.course.badge.name for track in app.result.tracks] == ["batch", "mini-batch", "adam", "batch-2"]
    app.click(roster.lines[1].gear)
    app.slide(roster.popup_form.editors["rate"].slider, 1.0)
    assert [track.course.rate for track in app.result.tracks[::3]] == [0.05, 10]
    roster.popup_form.window().close()
    app.slide(app.page.playback.slider, 1.0)
    assert "Batch 2 diverged at step 2: the rate 10 is above the stable limit 2." in app.headline


def test_the_last_runner_stays(app):
    app.open_tab("race", "diverge")
    roster = app.editor("runners")
    app.tick(roster.lines[0].check)
    assert roster.lines[0].check.isChecked()
    assert "from 1 to 10 runners" in roster.error.text()


def test_a_mistake_in_a_formula_is_selected(app):
    app.open_tab("race", "formula")
    app.type("formula", "x^2 + why")
    assert app.editor("formula").box.selectedText() == "why"
    app.type("formula", "x^2 + 3y^2")
    assert app.result.surface.condition == approx(3)


def test_a_click_on_a_runner_takes_its_step_apart(app):
    app.open_tab("race")
    app.slide(app.page.playback.slider, 0.103)  # Between the updates that end and follow the first pass.
    table, fits = app.panel("Standings"), app.picture(app.panel("Fits").surface)
    line = [track.course.badge.name for track in table.listed()].index("mini-batch")
    app.click(table.surface, line_areas(QRectF(table.surface.rect()), 3)[line + 1].center())
    assert app.panel("StepBoard").title() == "Mini-batch, update 17"
    assert app.picture(app.panel("Fits").surface) != fits
    app.click(app.page.playback.play_button)
    app.wait(lambda: "Losses" in app.page.stage.view.panels)


def test_tuning_shows_its_sweep_and_improves_the_race(app):
    app.open_tab("race")
    before = [track.loss[-1] for track in app.result.tracks]
    app.tick(app.editor("tune").check)
    assert app.panel("Sweeps").isVisible()
    assert np.less_equal([track.loss[-1] for track in app.result.tracks], before).all()


def test_the_relief_orbits_and_zooms_without_a_new_job(app):
    app.open_tab("race", "rosenbrock")
    result = app.result
    app.choose("show", "3d")
    plot = app.panel("Surface")
    before = app.picture(plot)
    app.drag(plot.surface, QPointF(20, 20), QPointF(120, 50))
    wheel = QWheelEvent(
        QPointF(99, 99), QPointF(), QPoint(), QPoint(0, 120), Qt.NoButton, Qt.NoModifier, Qt.NoScrollPhase, False
    )
    QApplication.sendEvent(plot.surface, wheel)
    assert app.settings.camera == (20, 59, 1.15)
    assert app.picture(plot) != before
    assert app.result is result


def test_the_noise_toggle_frees_the_runners_from_that_step_on(app):
    app.open_tab("saddle")
    bar, toggle = app.page.playback, app.editor("noise").check
    app.slide(bar.slider, 0.5)
    assert "are stuck at the saddle" in app.headline
    app.tick(toggle)
    assert all(150 < step < 300 for step in app.result.escapes.values())
    app.slide(bar.slider, 0.2)
    assert not toggle.isChecked()
    app.slide(bar.slider, 1.0)
    assert toggle.isChecked()
    assert app.headline.startswith("Escaped: Adam at step")


def test_the_exact_ridge_is_easy_to_choose(app):
    app.open_tab("saddle")
    app.drag_in("Surface", (1.5, 0), (1.0, 0.3))
    assert app.editor("offset").box.text() == str(app.settings.start[1])
    app.drag_in("Surface", (1.0, 0.3), (-1.0, 0.02))
    assert (app.result.offset, app.editor("offset").hint.text()) == (0, "Exactly on the ridge")
    app.slide(app.editor("offset").slider, 0.5)
    assert app.result.start == approx((-1, 1e-8), rel=0.2)
    app.slide(app.editor("offset").slider, 0.0)
    assert app.result.offset == 0


def test_one_alpha_links_the_panels(app):
    app.open_tab("regularization")
    names = "Paths", "AlphaErrors", "Curve", "Weights"
    before = [app.picture(app.panel(name)) for name in names]
    app.drag_in("Paths", (0.01, 0), (2, 0))
    assert app.settings.alpha == approx(2, rel=0.06)
    assert app.panel("Weights").title() == "Weights that are not zero: 1 of 20"
    assert all(app.picture(app.panel(name)) != old for name, old in zip(names, before, strict=True))
    app.choose("choose", "best")
    assert float(app.editor("alpha").box.text()) == app.result.validation.best
    app.drag_in("AlphaErrors", (1, 30), (0.1, 30))
    assert (app.settings.choose, app.result.solution.alpha) == ("by-hand", approx(0.1, rel=0.06))


def test_a_path_is_named_under_the_pointer(app):
    app.open_tab("regularization", "diabetes")
    plot, path = app.panel("Paths"), app.result.solution.path
    assert plot.hint_at(plot.point(path.alphas[5], path.weights[5, 4])).startswith("s1: ")
    assert plot.hint_at(plot.point(path.events[-1].alpha, 0)).startswith("bmi enters")


def test_dragging_the_point_of_contact_sets_alpha(app):
    app.open_tab("regularization", "geometry")
    app.drag_in("Geometry", app.result.solution.weights, 0.8 * app.result.geometry.unpenalized)
    assert "neither weight is zero" in app.headline


def test_a_view_that_is_switched_to_has_something_to_show(app):
    app.open_tab("regularization")
    app.choose("show", "geometry")
    assert "exactly zero" in app.headline
    app.open_tab("classification")
    app.choose("show", "classes")
    assert "commonest mistake" in app.headline


def test_a_click_on_a_fold_shows_its_fit_and_its_score(app):
    app.open_tab("cv")
    first = app.picture(app.panel("FoldCurve").surface)
    app.click_in("Map", (100, 6))
    assert app.headline.startswith("Fold 6 scores 49.65.")
    assert app.picture(app.panel("FoldCurve").surface) != first
    app.choose("scheme", "loo")
    assert app.panel("Scores").title().startswith("Mean 20.22")
    assert not app.page.form.editors["folds"].isVisible()


def test_the_form_follows_the_kind_of_target(app):
    app.open_tab("cv")
    app.choose("data", "iris")
    assert app.editor("model").combo.currentData() == "logistic"
    assert not app.page.form.editors["degree"].isVisible()
    app.choose("model", "knn")
    assert app.editor("k").isVisible()
    assert "FoldMatrix" in app.page.stage.view.panels


def test_the_threshold_drags_on_the_scores_and_on_both_curves(app):
    app.open_tab("classification")
    app.drag_in("Cases", (0, 0.5), (1.5, 0.5))
    assert app.settings.threshold == approx(1.5, abs=0.03)
    app.drag_in("Roc", (0, 0.3), (0.6, 1))
    assert app.result.counts.fpr == approx(0.6, abs=0.01)
    app.drag_in("PrecisionRecall", (1, 0.4), (0.25, 1))
    assert (app.result.counts.tp, app.result.counts.fp) == (10, 0)
    assert "finds 10 of 40 sick people and raises 0 false alarms" in app.headline


def test_formulas_light_their_cells_and_cells_their_cases(app):
    app.open_tab("classification")
    matrix, metrics, cases = (app.panel(name) for name in ("Confusion", "Metrics", "Cases"))
    plain_matrix, plain_cases = app.picture(matrix), app.picture(cases)
    app.click(matrix.surface, matrix.cell_areas()["fp"].center())
    assert app.picture(cases) != plain_cases
    app.click(matrix.surface, matrix.cell_areas()["fp"].center())
    assert app.picture(cases) == plain_cases
    QTest.mouseMove(app.window.windowHandle(), metrics.surface.mapTo(app.window, QPoint(50, 15)))
    assert matrix.desk.lit["formula"] == ("tp", "fp")
    assert app.picture(matrix) != plain_matrix


def test_both_layouts_of_the_matrix(app):
    app.open_tab("classification")
    textbook = app.panel("Confusion").cell_areas()
    app.choose("layout", "scikit-learn")
    other = app.panel("Confusion").cell_areas()
    assert textbook["tp"].top() < textbook["fp"].top()
    assert (other["tn"], other["fp"]) == (textbook["tp"], textbook["fn"])


def test_a_pinned_curve_stays_while_the_classes_change(app):
    app.open_tab("classification")
    area = app.result.scored.ranking.average_precision
    app.tick(app.editor("pin").check)
    app.slide(app.editor("positive_share").slider, 0.05)
    assert app.result.pinned.ranking.average_precision == area > app.result.scored.ranking.average_precision


def test_the_positive_class_can_be_changed(app):
    app.open_tab("classification", "versicolor")
    picker = app.editor("positive")
    picker.menu.aboutToShow.emit()
    picker.menu.actions()[2].trigger()
    assert (app.result.counts.tp, picker.button.text().strip()) == (28, "versicolor, virginica")


def test_points_are_dragged_added_and_deleted(app):
    app.open_tab("regression")
    points = app.result.points
    app.drag_in("Points", (points.x[0, 0], points.y[0]), (2, 90))
    assert (app.result.points.x[0, 0], app.result.points.y[0]) == approx((2, 90), rel=0.02)
    app.drag_in("Points", (8, 25), (9, 30))
    assert (len(app.result.points), app.result.points.y[-1]) == (17, approx(30, abs=0.3))
    app.click_in("Points", (2, 90), Qt.MouseButton.RightButton)
    assert list(app.result.points.rows) == list(range(1, 17))


def test_one_s_own_line_never_beats_least_squares(app):
    app.open_tab("regression")
    app.tick(app.editor("own").check)
    for end in 0, 1:
        x, y = app.panel("Points")._handles()[end]
        app.drag_in("Points", (x, y), (x, app.result.best.weights[0] * x + app.result.best.intercept))
    assert 1 <= app.result.own.train.mse / app.result.best.train.mse < 1.001


def test_the_outlier_and_the_new_point_can_be_dragged(app):
    app.open_tab("scaling", "outlier")
    app.drag_in("RawValues", app.result.outlier, (14, 3000))
    assert app.result.after.scaler.scale[1] == approx(3000 - 278, rel=0.01)
    app.open_tab("scaling", "neighbours")
    rows = set(app.result.after.near.rows)
    app.drag_in("ScaledNeighbours", (-1, 0), (1, 1.5))
    assert app.result.after.scaler(app.result.probe) == approx([1, 1.5], abs=0.03)
    assert not rows & set(app.result.after.near.rows)


def test_a_click_sets_the_complexity_and_the_probes_move_the_darts(app):
    app.open_tab("bias-variance")
    app.click_in("Stack", (1, 0.2))
    assert "underfitting" in app.headline
    board = app.picture(app.panel("Dartboard"))
    app.drag_in("Bundle", (0.2, 0), (0.5, 0))
    assert app.settings.probes[0] == approx(0.5, abs=0.01)
    assert app.picture(app.panel("Dartboard")) != board
    app.click_in("Stack", (13, 0.2))
    assert (app.settings.degree, "overfitting" in app.headline) == (13, True)


def test_more_settings_shows_only_those_that_apply(app):
    app.open_tab("scaling")
    app.editor("seed")
    app.settle()
    assert [name for name in ("standardize", "outlier", "probe") if app.page.form.editors[name].isVisible()] == []


def test_a_third_feature_takes_the_place_of_the_first_in_scaling(app):
    app.open_tab("scaling")
    menu = app.editor("features").menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text() == "ash").trigger()
    assert app.result.names == ("proline", "ash")


def test_keys_reach_the_playback_after_typing(app):
    app.open_tab("cv")
    app.type("folds", "5")
    app.settle()
    app.press(Qt.Key.Key_PageDown)
    assert app.page.playback.at == 1
    app.press(Qt.Key.Key_Space)
    assert app.page.playback.is_playing


def test_an_example_keeps_its_name_in_another_view(app):
    app.open_tab("regression", "outlier")
    app.choose("show", "sticks")
    assert app.page.sidebar.examples.currentData() == "outlier"
