import numpy as np
import pytest
from pytest import approx

from engine.data import reader
from engine.data.reader import read_table
from engine.errors import InputError
from tests.helpers import CASES

CLEAN = "dose,yield\n1.5,1200.25\n2.5,-3\n3,4.125\n4.75,5\n"
VALUES = [[1.5, 2.5, 3, 4.75], [1200.25, -3, 4.125, 5]]
DECIMAL_COMMAS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, encoding="utf-8"):
        (tmp_path / "table.csv").write_bytes(text.encode(encoding))
        return read_table(tmp_path / "table.csv")

    return save_and_read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "|"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("1200.25", '"1,200.25"'),
        CLEAN.replace("-3", "−3").replace("4.125", "4.125%"),
        CLEAN.replace("4.75", "".join(chr(ord(one) + 0xFEE0) for one in "4.75")),
        CLEAN.replace("dose", "do\0se"),
        "Field trial, 2026\n\n" + CLEAN,
        "sep=;\n" + DECIMAL_COMMAS,
        CLEAN + "Total,1206.375\nSource: our own field\n",
        CLEAN.replace("3,4.125", "dose,yield\n3,4.125"),
        DECIMAL_COMMAS,
        DECIMAL_COMMAS.replace("1200", "1.200"),
        DECIMAL_COMMAS.replace("1200", "1 200").replace(";", "\t"),
    ],
)
def test_ordinary_forms_read_as_the_clean_one(read, text):
    table = read(text)
    assert [(column.name, column.numbers().tolist()) for column in table.columns] == list(
        zip(["dose", "yield"], VALUES, strict=True)
    )


@pytest.mark.parametrize(
    ("encoding", "name"), [("utf-8-sig", "密度"), ("utf-16", "密度"), ("gbk", "含糖率"), ("cp1252", "Größe")]
)
def test_encodings(read, encoding, name):
    assert read(CLEAN.replace("dose", name), encoding).columns[0].name == name


def test_a_file_without_a_header_loses_no_row(read):
    table = read(CLEAN.partition("\n")[2])
    assert [column.values.tolist() for column in table.columns] == VALUES
    assert table.column("2") is table.column("Column 2")


@pytest.mark.parametrize("mark", ["", "?", "NA", "n/a", "null", "#N/A"])
def test_missing_cells(read, mark):
    assert np.isnan(read(CLEAN.replace("1200.25", mark)).column("yield").numbers()).tolist() == [
        True,
        False,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("dose,yield\n", "no rows"),
        (CLEAN.replace("-3", "-3,9"), "Line 3 has 3 cells"),
        (CLEAN.replace("2.5,-3", "2.5"), "Line 3 has 1 cells"),
        (CLEAN.replace("1200.25", "12oo"), "Line 2, column “yield”: “12oo”"),
        ("a;b\n1,200;3\n2,500;4\n", "Line 2: the comma in “1,200”"),
        (DECIMAL_COMMAS.replace("2,5", "2.5"), "Line 3, column “dose”: “2.5”"),
    ],
)
def test_broken_or_ambiguous_files_name_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        [column.numbers() for column in read(text).columns]


def test_limits(read, monkeypatch):
    monkeypatch.setattr(reader, "MOST_CELLS", 6)
    with pytest.raises(InputError, match="more than 6 cells"):
        read(CLEAN)
    monkeypatch.setattr(reader, "MOST_BYTES", 6)
    with pytest.raises(InputError, match="larger than the limit"):
        read(CLEAN)


def test_classes_come_in_natural_order(read):
    table = read("a,b\n10,c10\n2,c2\n1,c1\n2,c2\n")
    assert [column.class_names() for column in table.columns] == [("1", "2", "10"), ("c1", "c2", "c10")]


@pytest.mark.parametrize(
    ("name", "flags", "expected", "note"),
    [
        (
            "label_spellings",
            "",
            (3, 2, 1, 4, 0.875, 0.854167),
            "spellings that differ only in case or spaces were merged",
        ),
        ("labels_1_2", "", (3, 2, 1, 4, 0.875, 0.854167), "Positive: 2."),
        (
            "labels_1_2",
            "--positive 1 --threshold 0.5",
            (2, 3, 4, 1, 0.125, (1 / 3 + 2 / 5 + 3 / 7 + 4 / 8 + 5 / 9 + 6 / 10) / 6),
            "Positive: 1.",
        ),
        ("all_scores_tied", "--scores score", (2, 8, 0, 0, 0.5, 0.2), "Positive: 1."),
        ("one_class_only", "", (0, 2, 0, 4, None, None), "There are no positive rows"),
        ("one_class_only", "--positive 1", (0, 2, 0, 4, None, None), "recall is undefined"),
    ],
)
def test_cases_with_scores(report, name, flags, expected, note):
    found = report(f"classification {flags} --data", CASES / f"{name}.csv")
    names = "tp", "fp", "fn", "tn", "auc", "average_precision"
    assert [found["readouts"][name] for name in names] == approx(expected, abs=1e-6)
    assert note in " ".join(found["notes"])


@pytest.mark.parametrize(
    ("name", "flags", "rows", "weights", "r2", "note"),
    [
        ("constant_column", "", 7, [0.0714286, 1.98571, 0], 0.998347, "Constant, and so of no use: room"),
        ("duplicate_names", "", 6, [1, 2, -1, 3], 1, "rows"),
        ("decimal_comma_3_places", "", 6, [0.664986, 1.99581], 0.999427, "decimal marks"),
        ("infinite_cells", "", 5, [1.08333, 1.9886], 0.998571, "in ratio, cost (lines 4, 7, 9)"),
        ("markup_in_names", "--target =gain --features 1", 6, [0.42, 1.93714], 0.997405, "rows"),
        ("small_line", "", 20, [1.078947368, 1.969924812], 0.970151, "rows"),
    ],
)
def test_cases_with_numbers(report, name, flags, rows, weights, r2, note):
    found = report(f"regression --test-share 0 {flags} --data", CASES / f"{name}.csv")
    fit = found["readouts"]
    assert [fit["rows"], fit["intercept"], *fit["weights"], fit["train_r2"]] == approx([rows, *weights, r2], rel=1e-5)
    assert note in " ".join(found["notes"])


def test_duplicate_names_become_distinct():
    assert [column.name for column in read_table(CASES / "duplicate_names.csv").columns] == [
        "len",
        "len (2)",
        "len_1",
        "mass",
    ]


def test_an_id_is_left_out_and_said(report, readouts):
    found = report("classification --model tree --depth 1 --test-share 0 --data", CASES / "id_column.csv")
    assert found["readouts"]["accuracy"] == approx(0.583333)
    assert {"Left out as row numbers or IDs: student_id.", "The target is “passed”."} <= set(found["notes"])
    assert readouts("classification --scores hours --data", CASES / "id_column.csv")["auc"] == approx(0.458333)


def test_a_class_of_one_keeps_its_row_of_the_matrix(report):
    found = report("classification --show classes --model knn --k 3 --test-share 0 --data", CASES / "class_of_one.csv")
    assert np.shape(found["readouts"]["matrix"]) == (3, 3)
    assert found["readouts"]["class_recall"][2] == 0
    assert "Only 1 row: yew" in " ".join(found["notes"])
