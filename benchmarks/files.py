"""Tables in, workspaces, and each export, through the window."""

import time

import numpy as np
import openpyxl
from bench import bench_window, report, rng
from frames import settings_of

from engine.data import sources
from engine.export.numbers import save_numbers
from engine.export.script import write_script
from gui.export.actions import save_picture
from gui.export.dialogs import USUAL

# Rows, columns, separator and the target in milliseconds.
TABLES = {
    "100,000 x 20": (100_000, 20, ",", 2000),
    "100,000 x 20, decimal commas": (100_000, 20, ";", 2000),
    "a million labels and scores": (1_000_000, 2, ",", 3000),
    "285,000 x 31": (285_000, 31, ",", 10_000),
}


def write_table(path, rows, columns, separator):
    names = [*(["score"] if columns == 2 else (f"v{place}" for place in range(1, columns))), "label"]
    with path.open("w") as file:
        file.write(separator.join(names) + "\n")
        for _part in range(rows // 5000):
            values = rng.normal(size=(5000, columns - 1)).round(14).tolist()
            text = "".join(
                f"{separator.join(map(repr, row))}{separator}{'yes' if row[0] > row[-1] / 2 + 0.3 else 'no'}\n"
                for row in values
            )
            file.write(text.replace(".", ",") if separator == ";" else text)


def timed(window, what, act, target=None):
    with window.gaps() as gaps:
        started = time.perf_counter()
        act()
        taken = 1000 * (time.perf_counter() - started)
    report(what, [taken], target, "median", longest_gap=round(max(gaps)))


def measure_tables(window):
    documents = window.documents
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [[f"v{place}" for place in range(20)], *np.round(rng.normal(size=(10_000, 20)), 6).tolist()]:
        sheet.append(row)
    book.save(workbook := window.folder / "table.xlsx")
    timed(window, "import: 10,000 x 20 workbook", lambda: documents.open(workbook, asks=False))
    for name, (*shape, target) in TABLES.items():
        write_table(path := window.folder / f"{name}.csv", *shape)
        window.settle()
        timed(window, f"import: {name}", lambda: documents.open(path, asks=False), target)
    window.settle()
    for name in documents.removable_tables():
        del sources.opened[name]
    saved = window.folder / "large.fitlens"
    timed(window, "save a workspace with 285,000 x 31", lambda: documents.save(saved))
    timed(window, "open that workspace", lambda: documents.open(saved))


def measure_exports(window):
    window.set_scene("race", settings_of("race", {}))
    page, folder = window.page, window.folder
    for kind in "png", "pdf", "svg", "gif":
        picture = USUAL.replace(kind=kind)
        timed(window, f"export: {kind}", lambda picture=picture: save_picture(page, picture, folder / "out"))
    timed(window, "export: csv", lambda: save_numbers(page.result, folder / "out"))
    timed(window, "export: script", lambda: write_script("race", page.result))
    timed(window, "save a workspace with no table", lambda: window.documents.save(folder / "small.fitlens"))


if __name__ == "__main__":
    with bench_window() as bench:
        measure_exports(bench)
        measure_tables(bench)
