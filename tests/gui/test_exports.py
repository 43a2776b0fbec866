"""Work out: pictures, animations, numbers and code."""

import html
import io
import tomllib
from xml.etree import ElementTree

import numpy as np
import pypdfium2
import pytest
import resvg_py
from PIL import Image
from PySide6.QtCore import QEvent, QPointF, QSize, Qt, QTimer
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QProgressDialog

from engine.labs import TITLES, load_lab
from gui import theme
from gui.export.figure import Figure
from gui.plots.canvas import Canvas
from gui.plots.desk import Frame
from main import main
from tests.gui.driver import file_named, pressing
from tests.helpers import CASES, VIEWS

Key = Qt.Key


def blurred(image):
    """Two renderers differ in the edges of lines and letters."""
    return np.asarray(image.convert("RGB").resize((140, 80), Image.Resampling.BOX), dtype=int)


@pytest.mark.parametrize(("name", "view"), VIEWS)
def test_every_view_s_vector_files_show_what_its_png_shows(qapp, name, view):
    lab, size = load_lab(name), QSize(1120, 640)
    result = lab.finish(lab.settings().replace(show=view))
    frame = Frame(result, result.settings, result.timeline().rest, is_playing=False)
    theme.apply("light")
    with Figure(name, size) as figure:
        image, svg, pdf = figure.image(frame), figure.encoded(frame, ".svg"), figure.encoded(frame, ".pdf")
    with pypdfium2.PdfDocument(pdf) as document:
        (page,) = document
        printed = page.render(scale=96 / 72).to_pil()
    for drawn in (
        printed,
        Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_string=svg.decode(), width=1120, dpi=96)))),
    ):
        assert (np.abs(blurred(drawn) - blurred(Image.fromqimage(image))).max(axis=2) > 40).mean() < 0.002
    # Only heat maps and the maps of folds are pixels.
    pictures = list(ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}image"))
    assert bool(pictures) == (name in ("race", "saddle") or (name == "cv" and view != "trust"))
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)


def test_a_panel_is_saved_at_the_chosen_size_and_copied(app, tmp_path):
    def choose(dialog):
        app._pick(dialog.form.editors["panel"].combo, "roc")
        app.type("width", "900", dialog.form)
        app.type("height", "700", dialog.form)
        pressing("save_button")(dialog)

    app.open_tab("classification")
    with app.answering(choose, file_named(tmp_path / "figure")):
        app.press(Key.Key_E, control=True)
    with Image.open(tmp_path / "figure.png") as image:
        assert image.size == (900, 700)
        assert (0x24, 0x58, 0xD3) in {colour for _count, colour in image.convert("RGB").getcolors(10**6)}
    app.menu("Copy the picture")
    assert QApplication.clipboard().image().size() == QSize(1920, 1200)


@pytest.mark.parametrize(("name", "frames"), [("cv", 10), ("scaling", 4)])
def test_a_gif_has_a_frame_for_each_step(app, tmp_path, name, frames):
    app.open_tab(name)
    before = app.settings
    with app.answering(pressing("save_button"), file_named(tmp_path / "play")):
        app.menu("as a GIF")
    with Image.open(tmp_path / "play.gif") as image:
        assert (image.n_frames, image.size, app.settings) == (frames, (1120, 700), before)


def test_a_cancelled_gif_leaves_no_file(app, tmp_path):
    def cancel():
        if isinstance(dialog := QApplication.activeModalWidget(), QProgressDialog) and dialog.value() > 2:
            QTest.keyClick(dialog, Key.Key_Escape)

    app.open_tab("race")
    (folder := tmp_path / "out").mkdir()
    timer = QTimer(interval=5)
    timer.timeout.connect(cancel)
    timer.start()
    with app.answering(pressing("save_button"), file_named(folder / "play")):
        app.menu("as a GIF")
    timer.stop()
    assert not list(folder.iterdir())


def test_the_menu_writes_what_the_command_line_writes(app, tmp_path, capsys):
    app.open_tab("cv", "line")
    with app.answering(file_named(tmp_path / "a")):
        app.menu("Numbers as CSV")
    with app.answering(pressing("save_button"), file_named(tmp_path / "a")):
        app.menu("Show the code")
    assert main(["run", "cv", "--example", "line", "--csv", f"{tmp_path}/b.csv", "--script", f"{tmp_path}/b.py"]) == 0
    for suffix in "csv", "py":
        assert (tmp_path / f"a.{suffix}").read_bytes() == (tmp_path / f"b.{suffix}").read_bytes()
    app.menu("Copy as lesson step")
    assert tomllib.loads(QApplication.clipboard().text())["step"][0]["set"] == {"degree": 1}


def test_a_tab_with_an_error_exports_no_stale_picture(app):
    app.open_tab("cv")
    app.type("folds", "500")
    app.settle()
    with app.answering(pressing("Ok")):
        app.menu("Numbers as CSV")
    assert app.messages == ["490 rows are too few for 500 folds. Use fewer folds."]


def test_names_appear_as_typed_in_every_axis_legend_and_tooltip(app, monkeypatch):
    words, text = set(), Canvas.text
    monkeypatch.setattr(Canvas, "text", lambda *given, **named: (words.add(given[3]), text(*given, **named))[1])
    names = (CASES / "markup_in_names.csv").read_text().splitlines()[0].split(",")
    app.open_table(CASES / "markup_in_names.csv")
    app.open_tab("race")
    app.choose("data", "markup_in_names.csv")
    fits = app.panel("Fits")
    assert [fits.axes[side].label.toPlainText().strip() for side in ("bottom", "left")] == ["<b>dose</b>", "=gain"]
    for tab in set(TITLES) - {"saddle"}:
        app.open_tab(tab)
        app.choose("data", "markup_in_names.csv")
        app.picture()
        for panel in app.page.stage.view.panels.values():
            words.add(panel.hint_at(QPointF(panel.room.center())))
            words.update(axis.label.toPlainText() for axis in getattr(panel, "axes", {}).values())
        (tip := QTextDocument()).setHtml(app.page.stage.notes.toolTip())
        assert tip.toPlainText() == app.page.stage.notes.text
        words.add(tip.toPlainText())
    shown = "\n".join(words)
    assert [name for name in [*names, "<low"] if name not in shown] == []
    assert html.unescape(shown) == shown
    app.open_tab("regression")
    menu = app.editor("features").menu
    menu.aboutToShow.emit()
    assert [action.text() for action in menu.actions()[:3]] == ["<b>dose</b>", "age<limit", "R&&D"]
