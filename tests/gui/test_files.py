"""Tables in, and workspaces."""

import threading

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog
from pytest import approx

from engine.data import sources
from engine.errors import Cancelled, checkpoint
from engine.workspace import read_workspace
from gui.tasks import wait_for
from tests.gui.driver import file_named, pressing
from tests.helpers import CASES, DATA

Key = Qt.Key


def test_the_preview_shows_what_was_understood_and_the_table_is_offered_in_every_tab(app):
    def inspect(dialog):
        model = dialog.grid.model()
        assert model.heads[0] == "student_id\nIDs · unused"
        assert model.heads[-1] == "passed\nnumbers · target"
        assert "Left out as row numbers or IDs: student_id." in dialog.message.text
        pressing("use_button")(dialog)

    app.open_tab("saddle")
    with app.answering(file_named(CASES / "id_column.csv"), inspect):
        app.press(Key.Key_O, control=True)
    assert (app.page.name, app.result.scored.sample.features) == ("classification", ("hours",))
    for name in "race", "scaling", "regression", "bias-variance", "regularization", "cv":
        app.open_tab(name)
        app.choose("data", "id_column.csv")
        assert app.settings.data == "id_column.csv"


def test_the_preview_puts_an_ambiguous_file_right_and_its_choices_hold_in_other_tabs(app, tmp_path):
    (tmp_path / "t.csv").write_text("a;b;c\n1,200;3;7\n2,500;4;9\n3,100;-999;8\n4,900;6;1\n")

    def correct(dialog):
        assert "“1,200” could be a decimal mark" in dialog.message.text
        assert not dialog.use_button.isEnabled()
        app._pick(dialog.reading_form.editors["decimal"].combo, "comma")
        app.wait(lambda: not dialog.is_busy)
        app.type("missing", "-999", dialog.reading_form)
        app.wait(lambda: not dialog.is_busy)
        app._pick(dialog.roles_form.editors["target"].combo, "a")
        app.wait(lambda: not dialog.is_busy)
        pressing("use_button")(dialog)

    with app.answering(file_named(tmp_path / "t.csv"), correct):
        app.menu("Open…")
    app.open_tab("regression")
    app.choose("data", "t.csv")
    assert app.result.points.y.tolist() == [1.2, 2.5, 4.9]
    assert "1 row was left out" in app.page.stage.notes.text


def test_paste_and_drop(app):
    QApplication.clipboard().setText("x\ty\n1\t3\n2\t5\n4\t9\n")
    with app.answering(pressing("use_button")):
        app.press(Key.Key_V, control=True)
    assert (app.settings.data, app.result.surface.rows) == ("Pasted table", 3)
    data, how = QMimeData(), (Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    data.setUrls([QUrl.fromLocalFile(CASES / "small_line.csv")])
    with app.answering(pressing("use_button")):
        QApplication.sendEvent(app.window, QDragEnterEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *how))
        QApplication.sendEvent(app.window, QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, data, *how))
    assert app.result.surface.rows == 20


def test_opening_a_changed_file_can_be_undone(app, tmp_path):
    path = tmp_path / "mine.csv"
    for text, answers in ("x,y\n1,2.5\n2,5\n", []), ("x,y\n1,2.5\n2,5\n3,6\n", [pressing("No")]):
        path.write_text(text)
        with app.answering(file_named(path), pressing("use_button"), *answers):
            app.menu("Open…")
        assert app.result.surface.rows == 2 + len(answers)
    app.press(Key.Key_Z, control=True)
    assert app.result.surface.rows == 2
    app.menu("mine.csv (2)")
    assert list(sources.opened) == ["mine.csv"]
    for key in Key.Key_Y, Key.Key_R:
        app.press(key, control=True)
        assert app.settings.data != "mine.csv (2)"


def test_a_workspace_opens_the_same_without_the_table_s_file(launch, tmp_path):
    folder = tmp_path / "第 3 周"
    folder.mkdir()
    (table := folder / "成绩.csv").write_bytes((CASES / "small_line.csv").read_bytes())
    app = launch()
    app.open_table(table)
    app.open_tab("saddle")
    app.slide(app.page.playback.slider, 0.4)
    app.tick(app.editor("noise").check)
    app.slide(app.page.playback.slider, 0.7)
    settings, headline = app.settings, app.headline
    with app.answering(file_named(folder / "week 3.1")):
        app.press(Key.Key_S, control=True)
    assert (app.window.isWindowModified(), app.window.close()) == (False, True)
    table.unlink()
    sources.opened.clear()

    app = launch()
    app.menu("week 3.1.fitlens")
    assert (app.page.name, app.settings, app.headline, app.page.playback.at) == ("saddle", settings, headline, 210)
    app.open_tab("race")
    assert app.result.surface.sample.y.mean() == approx(6.25)


def test_unsaved_work_is_not_lost_without_a_question(app, tmp_path):
    app.open_tab("cv", "loo")
    assert not app.window.isWindowModified()
    app.type("degree", "2")
    with app.answering(pressing("Cancel")):
        app.press(Key.Key_Q, control=True)
    with app.answering(file_named(DATA / "format1.fitlens"), pressing("Cancel")):
        app.menu("Open…")
    with (
        app.answering(pressing("Save"), file_named(tmp_path / "folder" / ".." / "w"), pressing("Ok")),
        pytest.MonkeyPatch.context() as patch,
    ):
        (tmp_path / "folder").mkdir()
        patch.setattr("engine.workspace.MOST_BYTES", 10)
        app.window.close()
    assert (app.window.isVisible(), app.settings.degree) == (True, 2)
    with app.answering(pressing("Save"), file_named(tmp_path / "w")):
        app.window.close()
    assert not app.window.isVisible()
    assert read_workspace(tmp_path / "w.fitlens").tabs["cv"].settings.degree == 2


def test_a_damaged_workspace_changes_nothing(app, tmp_path):
    app.open_table(CASES / "small_line.csv")
    before = app.result
    (tmp_path / "cut.fitlens").write_bytes((DATA / "format1.fitlens").read_bytes()[:3000])
    with app.answering(file_named(tmp_path / "cut.fitlens"), pressing("Ok")):
        app.menu("Open…")
    assert "“cut.fitlens” cannot be opened: it is damaged" in app.messages[0]
    assert (app.result, list(sources.opened)) == (before, ["small_line.csv"])


def test_work_is_recovered_only_once_its_window_is_gone(launch):
    first = launch()
    first.open_table(CASES / "small_line.csv")
    first.type("epochs", "7")
    copy = first.window.documents.recovery.path
    first.wait(lambda: copy.exists() and read_workspace(copy).tabs["race"].settings.epochs == 7)
    second = launch()
    assert not list(second.window.documents.recovery.orphans())
    first.window.documents.recovery.stop()
    first.window.documents.recovery._lock.unlock()  # As the end of its process would.
    sources.opened.clear()
    with second.answering(pressing("Yes")):
        second.window.documents.offer_recovery()
    assert (second.settings.epochs, second.result.surface.rows, second.window.isWindowModified()) == (7, 20, True)
    assert not copy.exists()
    with second.answering(pressing("Discard")):
        second.window.close()
    assert not second.window.documents.recovery.path.exists()


def test_slow_work_shows_its_progress_and_can_be_cancelled(app):
    ended, shown, timer = threading.Event(), [], QTimer(interval=20)

    def work():
        try:
            while not ended.wait(0.005):
                checkpoint(0.4)
        finally:
            ended.set()

    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog) and dialog.value() > 0:
            shown.append(dialog.value())
            QTest.keyClick(dialog, Key.Key_Escape)

    timer.timeout.connect(cancel)
    timer.start()
    with pytest.raises(Cancelled):
        wait_for(app.window, "Reading", work)
    timer.stop()
    assert (shown, ended.wait(10)) == ([400], True)


def house_sales(folder):
    lines = ["area,price,garden,remarks"]
    lines += [
        f"{40 + row * 7 % 90},{100 + row * 13 % 170},{row * 11 % 50},{['', 'new', '', 'old', 'new'][row % 5]}"
        for row in range(40)
    ]
    (path := folder / "houses.csv").write_text("\n".join(lines))
    return path


def test_the_columns_chosen_for_a_table_stand_beside_it_and_follow_it_into_other_tabs(app, tmp_path):
    app.open_tab("regression")
    assert not app.page.form.editors["target"].isVisible()
    with app.answering(file_named(house_sales(tmp_path)), pressing("use_button")):
        app.menu("Open…")
    assert (app.page.name, app.result.points.target, len(app.result.points)) == ("regression", "garden", 40)
    assert app.page.form.editors["target"].isVisible()
    app.choose("target", "price")
    for name in "bias-variance", "regularization", "cv":
        app.open_tab(name)
        app.choose("data", "houses.csv")
        assert (app.settings.target, app.page.error) == ("price", "")
    app.open_tab("classification")
    app.choose("data", "houses.csv")
    assert app.settings.target is None  # Prices are no classes.


def test_one_click_counts_a_stray_word_as_missing(app, tmp_path):
    (tmp_path / "t.csv").write_text("hours,mark\n1,50\n2,absent\n3,61\n4,70\n5,68\n")

    def mend(dialog):
        assert dialog.missing_button.text() == "Treat “absent” as missing"
        app.click(dialog.missing_button)
        app.wait(lambda: not dialog.is_busy)
        assert dialog.missing_button.isHidden()
        pressing("use_button")(dialog)

    app.open_tab("regression")
    with app.answering(file_named(tmp_path / "t.csv"), mend):
        app.menu("Open…")
    assert app.result.points.y.tolist() == [50, 61, 70, 68]


def test_reset_goes_back_to_the_last_save_and_dialogs_open_beside_it(app, tmp_path):
    app.open_tab("regression")
    app.type("degree", "9")
    with app.answering(file_named(tmp_path / "lecture.fitlens")):
        app.menu("Save as…")
    app.type("degree", "2")
    app.click(app.page.sidebar.reset_button)
    assert app.settings.degree == 9

    def look(dialog):
        folders.append(dialog.directory().absolutePath())
        dialog.reject()

    folders = []
    with app.answering(look):
        app.menu("Open…")
    assert folders == [tmp_path.as_posix()]


def test_a_corrected_file_takes_the_place_of_the_old_one_in_every_tab_and_one_undo_goes_back(app, tmp_path):
    def choose_price(dialog):
        app._pick(dialog.roles_form.editors["target"].combo, "price")
        app.wait(lambda: not dialog.is_busy)
        pressing("use_button")(dialog)

    path = house_sales(tmp_path)
    app.open_tab("regression")
    with app.answering(file_named(path), choose_price):
        app.menu("Open…")
    app.type("degree", "3")
    app.click(app.page.sidebar.reset_button)
    assert (app.settings.data, app.settings.degree) == ("houses.csv", 1)
    app.type("degree", "2")
    app.open_tab("cv")
    app.choose("data", "houses.csv")
    path.write_text(path.read_text().replace("40,100,", "40,999,"))
    with app.answering(file_named(path), pressing("use_button"), pressing("Yes")):
        app.menu("Open…")
    assert app.result.setup.sample.y[0] == 999
    app.open_tab("regression")
    assert (app.result.points.y[0], app.settings.degree) == (999, 2)
    app.press(Key.Key_Z, control=True)
    assert app.window.session.users_of(["houses.csv"]) == ["regression", "cv"]


def test_an_audience_sees_no_notes_on_how_the_file_was_read(app, tmp_path):
    (tmp_path / "t.csv").write_text("a;b\n1;2\n2;5\n3;6\n4;9\n")
    app.open_tab("regression")
    with app.answering(file_named(tmp_path / "t.csv"), pressing("use_button")):
        app.menu("Open…")
    app.settle()
    assert "Semicolons" in app.page.stage.notes.text
    app.press(Key.Key_F5)
    app.settle()
    assert app.page.stage.notes.text == "4 rows. The target is “b”."
