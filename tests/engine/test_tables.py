from datetime import date, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.linear_model import Ridge
from sklearn.preprocessing import OneHotEncoder

from engine.errors import InputError
from engine.labs import load_lab
from engine.reading import file as limits
from engine.reading import reader
from engine.reading.file import File
from engine.reading.options import Reading
from engine.reading.reader import Reader
from tests.helpers import CASES, finish, opened, read_table, write_csv

CLEAN = "dose,yield\n1.5,1200.25\n2.5,-3\n3,4.125\n4.75,5\n"
VALUES = [[1.5, 2.5, 3, 4.75], [1200.25, -3, 4.125, 5]]
DECIMAL_COMMAS = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def save_and_read(text, codec="utf-8", **reading):
        (tmp_path / "table.csv").write_bytes(text.encode(codec))
        return read_table(tmp_path / "table.csv", **reading)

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
        CLEAN.replace("-3", "−3").replace("4.125", "$4.125"),
        CLEAN.replace("-3", "(3)"),
        CLEAN.replace("-3", "3-"),
        "dose,yield\n150%,1200.25\n250%,-3\n300 %,4.125\n475%,5",
        "# " + CLEAN.replace(",", " "),
        "Made on a Monday, in the rain\nby the second class\n\nData:  " + CLEAN.replace(",", "   "),
        CLEAN.replace("yield\n", "yield\n(mg),(t/ha)\n"),
        CLEAN + "Mean,301.6\n",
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
        (CLEAN.replace("-3", "-3,9"), "Line 3 has 3 cells, not 2: .* “yield”"),
        (CLEAN.replace("2.5,-3", "2.5"), "Line 3 has 1 cells of 2: .* “yield”"),
        (CLEAN.replace("1200.25", "12oo"), "Line 2, column “yield”: “12oo”"),
        ("a;b\n1,200;3\n2,500;4\n", "Line 2, column “a”: the mark in “1,200”"),
        ("a;b\n950;3\n2.500;4\n", "Line 3, column “a”: the mark in “2.500”"),
        ("a,b\n5%,3\n7,4\n8%,1\n", "Line 3, column “a”: “7”"),
        ('a,b\n1,x\n2,"y\n3,z\n4,w\n', "Line 3, column 2: a quotation mark is never closed"),
        (DECIMAL_COMMAS.replace("2,5", "2.5"), "Line 3, column “dose”: “2.5”"),
    ],
)
def test_broken_or_ambiguous_files_name_the_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        [column.numbers() for column in read(text).columns]


def test_limits(read, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 6)
    with pytest.raises(InputError, match="more than 6 cells"):
        read(CLEAN)
    monkeypatch.setattr(limits, "MOST_BYTES", 6)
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
            "spellings that differ only in case, spaces or a final full stop were merged",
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


def test_each_option_overrules_the_reader(read):
    assert read("a;b\n1,200;3\n2,500;4\n", decimal="comma").column("a").values.tolist() == [1.2, 2.5]
    assert read("a;b\n1,200;3\n2,500;4\n", decimal="point").column("a").values.tolist() == [1200, 2500]
    assert [column.name for column in read("5,9\n1,2\n3,4", header=True).columns] == ["5", "9"]
    assert read("a,b\nc,d\ne,f", header=False).column("1").labels == ("a", "c", "e")
    assert read("7,8\n" + CLEAN, first_row=2).column("dose").values.tolist() == VALUES[0]
    assert len(read("a,b;c\n1,2;3\n4,5;6", separator="comma").column("b;c").labels) == 2
    assert read("é,b\n1,2", "utf-8", encoding="windows-1252").columns[0].name == "Ã©"
    assert np.isnan(read("a,b\n-999.0,1\n2,3", missing=("-999",)).column("a").values).tolist() == [True, False]
    assert read("a,b\nNA,1\nEU,3\nNA,2", missing=("?",)).column("a").labels == ("EU", "NA")
    with pytest.raises(InputError, match="not in the encoding utf-8"):
        read("Größe,b\n1,2", "cp1252", encoding="utf-8")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (",0,1\n0,0.5,1.5\n1,2.5,3.5\n", ["column 1", "0", "1"]),
        ("land,2019,2020\nPeru,3.5,4\nMali,2,6\n", ["land", "2019", "2020"]),
        ("city        rent  area\nNew York    3.5   40\nRome        2     61\n", ["city", "rent", "area"]),
        ("share %,b\n12%,1\n15,2\n", ["share %", "b"]),
    ],
)
def test_unusual_headers_cost_no_row_and_add_none(read, text, names):
    table = read(text)
    assert ([column.name for column in table.columns], len(table)) == (names, 2)
    assert not any(column.stray for column in table.columns)


def test_what_was_understood_is_reported(report, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_bytes(("Größen\n" + DECIMAL_COMMAS).encode("cp1252"))
    assert {
        "The encoding is WINDOWS-1252.",
        "Semicolons separate the cells.",
        "The text above line 2 was skipped.",
        "Commas in numbers are read as decimal marks.",
    } <= set(report("regression --separator ; --first-row 2 --header --data", path)["notes"])


@given(st.data())
def test_any_saved_form_of_any_table_reads_as_its_values(data):
    rows, width = data.draw(st.integers(3, 130)), data.draw(st.integers(2, 5))
    values = np.random.default_rng(data.draw(st.integers(0, 99))).normal(size=(rows, width)) * 10.0 ** np.arange(width)
    separator, mark = data.draw(st.sampled_from([",.", ";,", ";.", "\t,", "\t.", " .", "|."]))
    grouped = "," if separator != "," and data.draw(st.booleans()) else ""
    swap = str.maketrans(".,", ",.") if mark == "," else {}
    lines = [separator.join(f"{value:{grouped}.2f}".translate(swap) for value in row) for row in values]
    lines[:0] = data.draw(st.sampled_from([[], ["A title", ""]])) + [separator.join("abcde"[:width])] * data.draw(
        st.booleans()
    )
    text = data.draw(st.sampled_from(["\n", "\r\n", "\r", "\n\n"])).join(lines)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reader, "BLOCK_CELLS", 100)
        table = Reader(
            File("t", text.encode(data.draw(st.sampled_from(["utf-8", "utf-8-sig", "utf-16"])))), Reading()
        ).read()
    assert np.column_stack([column.numbers() for column in table.columns]) == approx(values, abs=0.0051)


@pytest.mark.parametrize(
    "spelling",
    ["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%y", "%Y%m%d", "%d %b %Y", "%b %d %Y", "%Y年%m月%d日", "%Y-%m-%dT%H:%M:%SZ"],
)
def test_dates_pass_neither_as_numbers_nor_as_categories(report, tmp_path, spelling):
    days = [(date(2024, 1, 25) + timedelta(place % 12)).strftime(spelling) for place in range(30)]
    found = report(
        "regression --data", write_csv(tmp_path / "t.csv", when=days, x=np.arange(30) / 4, y=np.arange(30) % 7)
    )
    assert found["settings"]["features"] == ["x"]
    assert "Left out as dates: when." in found["notes"]


def test_text_features_are_one_hot_encoded_as_scikit_learn_does(readouts, tmp_path):
    rng = np.random.default_rng(0)
    texts = np.column_stack([rng.choice(["north", "south", "west"], 60), rng.choice(["f", "m"], 60)])
    x, y = rng.normal(size=60), rng.normal(size=60)
    path = write_csv(tmp_path / "t.csv", side=texts[:, 0], sex=texts[:, 1], x=x, y=y)
    design = np.column_stack([OneHotEncoder(drop="if_binary", sparse_output=False).fit_transform(texts), x])
    found = readouts("regularization --penalty ridge --alpha 2 --no-standardize --test-share 0 --data", path)
    assert found["weights"] == approx(Ridge(2).fit(design, y).coef_)


def test_columns_that_would_spoil_a_model_are_left_out_and_said(report, tmp_path):
    label = np.arange(60) % 2
    columns = {
        "name": [f"n{place}" for place in range(60)],
        "alive": np.where(label, "yes", "no"),
        "deck": ["A", "B"] * 5 + [""] * 50,
        "x": ["?", *np.linspace(0, 1, 59)],
        "label": label,
    }
    found = report("classification --data", write_csv(tmp_path / "t.csv", **columns))
    assert (found["settings"]["features"], found["readouts"]["rows"]) == (["x"], 59)
    assert {
        "Left out as text with too many different values: name.",
        "Left out as a copy of the target: alive.",
        "Left out for their many gaps: deck.",
    } <= set(found["notes"])


@pytest.mark.parametrize(
    ("name", "first", "is_id"),
    [("Plot", 1, True), ("样本", 0, True), ("day", 1, False), ("x", 0, False), ("dose", 5, False)],
)
def test_a_first_column_that_counts_the_rows_is_no_feature_unless_it_counts_time(report, tmp_path, name, first, is_id):
    (tmp_path / "t.csv").write_text(
        f"{name},heat,crop\n" + "".join(f"{first + row},{row % 7}.5,{row % 4}.5\n" for row in range(30)), "utf-8"
    )
    found = report("regularization --data", tmp_path / "t.csv")
    assert found["settings"]["features"] == (["heat"] if is_id else [name, "heat"])
    assert (f"Left out as row numbers or IDs: {name}." in found["notes"]) == is_id


def test_whole_numbers_with_no_header_are_no_ids(readouts, tmp_path):
    (tmp_path / "t.txt").write_text("1,3\n2,5\n3,7\n4,9\n")
    assert readouts("regression --test-share 0 --data", tmp_path / "t.txt")["weights"] == approx([2])


def test_a_new_target_keeps_the_features_that_were_chosen():
    settings = load_lab("regression").settings().replace(data="diabetes", features=("bmi", "bp"))
    assert [settings.replace(target=name).features for name in ("age", "bp")] == [("bmi", "bp"), ("bmi",)]


def test_a_feature_that_leaves_hardly_a_row_is_named(tmp_path):
    (path := tmp_path / "t.csv").write_text("x,remark,y\n1,late,2\n" + "2,,3\n" * 30)
    with pytest.raises(InputError, match=r"Hardly a row .* in remark"):
        finish("regression", data=opened(path), features=("x", "remark"))


@pytest.mark.parametrize("spelling", ["Cafe\u0301", "\uff23af\u00e9", "Café.", " café\u3002"])
def test_a_class_that_is_typed_another_way_is_the_same_class(tmp_path, spelling):
    (path := tmp_path / "t.csv").write_text(f"x,place\n1,Café\n2,Bar\n3,{spelling}\n4,Café\n", encoding="utf-8")
    place = read_table(path).column("place")
    assert (place.labels, place.values.tolist()) == (("Bar", "Café"), [1, 0, 1, 1])
