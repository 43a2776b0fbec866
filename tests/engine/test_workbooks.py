import zipfile
from datetime import date

import openpyxl
import pytest
import xlwt
from odf import opendocument, table, text

from engine.errors import InputError
from engine.reading import file as limits
from tests.helpers import read_table

GRID = [["Trial of 2026"], [], ["dose", "kind", "yield"], [1.5, "a", 1200.25], [2, "B", "NA"], [3.125, "b ", -3]]


def save(path, sheets):
    if path.suffix == ".ods":
        book = opendocument.OpenDocumentSpreadsheet()
        for name, rows in sheets.items():
            book.spreadsheet.addElement(sheet := table.Table(name=name))
            for cells in rows:
                sheet.addElement(row := table.TableRow())
                for value in cells or [""]:
                    kind = {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
                    row.addElement(cell := table.TableCell(**kind))
                    cell.addElement(text.P(text=str(value)))
    else:
        book = xlwt.Workbook() if path.suffix == ".xls" else openpyxl.Workbook(write_only=True)
        for name, rows in sheets.items():
            sheet = book.add_sheet(name) if path.suffix == ".xls" else book.create_sheet(name)
            for place, cells in enumerate(rows):
                if path.suffix == ".xls":
                    for column, value in enumerate(cells):
                        sheet.write(place, column, value)
                else:
                    sheet.append(cells)
    book.save(str(path))
    return path


@pytest.mark.parametrize("suffix", [".xlsx", ".xls", ".ods"])
def test_a_workbook_reads_as_its_csv_does(tmp_path, suffix):
    (tmp_path / "t.csv").write_text("\n".join(",".join(map(str, row)) for row in GRID))
    path = save(
        tmp_path / f"t{suffix}", {"Read me": [["About these data"]], "Trial": GRID, "More": [["p", "q"], [1, 2]]}
    )
    found = read_table(path)
    assert found.is_like(read_table(tmp_path / "t.csv"))
    assert (found.lines.tolist(), found.notes[0].worded()) == ([4, 5, 6], "Read from the sheet “Trial”.")
    assert read_table(path.rename(tmp_path / "misnamed.csv"), sheet="3").columns[0].name == "p"


def test_cells_of_every_type_in_a_table_that_starts_anywhere(tmp_path):
    rows = [
        [],
        [],
        [None, "day", "ok", "x"],
        *([None, date(2026, 1, n), n > 1, x] for n, x in enumerate(["2,5", 1.125, 3], 1)),
    ]
    found = read_table(save(tmp_path / "t.xlsx", {"a": rows}))
    day, ok, x = found.columns
    assert (day.kind, ok.labels, x.numbers().tolist()) == ("date", ("False", "True"), [2.5, 1.125, 3])
    assert found.lines.tolist() == [4, 5, 6]


def test_refusals_name_their_cause(tmp_path, monkeypatch):
    path = save(tmp_path / "t.xlsx", {"a": GRID, "empty": []})
    with pytest.raises(InputError, match=r"no sheet “b”\. The sheets are: a, empty"):
        read_table(path, sheet="b")
    with pytest.raises(InputError, match="no rows"):
        read_table(path, sheet="empty")
    (tmp_path / "cut.xlsx").write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="is damaged"):
        read_table(tmp_path / "cut.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(2_000_000))
    monkeypatch.setattr(limits, "MOST_BYTES", 1_000_000)
    with pytest.raises(InputError, match="Unpacked"):
        read_table(path)


def test_a_stray_cell_far_away_is_refused_before_it_takes_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"], book.active["XFD1048576"] = 1, 2
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(InputError, match="more than 10,000,000 cells"):
        read_table(tmp_path / "t.xlsx")
