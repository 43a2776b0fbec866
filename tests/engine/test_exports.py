import ast
import csv
import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from engine.descent.runner import roster
from engine.export.numbers import save_numbers
from engine.export.script import write_script
from engine.result import Undefined
from tests.helpers import CASES, EXAMPLES, finish, write_csv

MARKUP = ["<b>dose</b>", "age<limit", "R&D", "=gain"]
# What each script must print at the least.
MAIN_READOUTS = {
    "race": r".*\.(position|loss)",
    "saddle": "escaped_share|median_escape_step",
    "scaling": "condition_.*",
    "regression": "intercept|weights|train_.*|ss[tre]",
    "bias-variance": "variance|expected_error",
    "regularization": "train_mse|nonzero",
    "cv": "fold_scores|mean_score|kfold_.*",
    "classification": "[tf][pn]|precision|recall|f1|accuracy|auc|average_precision|matrix",
}
FURTHER = [
    ("race", {"runners": roster("sgd:schedule=cosine,adam:schedule=step,newton"), "test_share": 0.2, "rows": 50}),
    ("race", {"formula": "-atan(x)^2/2 + (1-y)^2 + sqrt(abs(x*y) + 1) - 2^-x", "steps": 30}),
    ("saddle", {"flips": (40.0, 90.0), "surface": "formula", "particles": 50}),
    ("scaling", {"method": "none", "data": "diabetes"}),
    ("regression", {"data": "diabetes", "degree": 2, "test_share": 0.0}),
    ("regression", {"removed": (2.0,), "degree": 0}),
    ("bias-variance", {"model": "knn", "k": 4, "data": "housing"}),
    ("bias-variance", {"model": "ridge", "random_x": True}),
    ("regularization", {"penalty": "elastic-net", "data": "diabetes", "alpha": 0.5}),
    ("cv", {"scheme": "group", "folds": 3, "test_share": 0.2}),
    ("cv", {"scheme": "stratified", "metric": "mae", "model": "ridge", "test_share": 0.1}),
    ("cv", {"scheme": "repeated", "data": "wine", "metric": "auc", "folds": 3, "repeats": 2}),
    ("cv", {"scheme": "holdout", "shuffle": False, "model": "tree", "metric": "r2"}),
    ("cv", {"show": "choose", "data": "iris", "model": "knn", "folds": 3}),
    ("classification", {"positive": ("Healthy",), "threshold": 9.0}),
    ("classification", {"data": str(CASES / "one_class_only.csv")}),
]


def flat(value):
    if isinstance(value, list):
        return [number for part in value for number in flat(part)]
    return [np.nan if value is None or isinstance(value, Undefined) else value]


def check_printed(name, result, output):
    printed = dict(line.split(" ", 1) for line in output.splitlines())
    readouts = result.readouts()
    assert {key for key in readouts if re.fullmatch(MAIN_READOUTS[name], key)} <= set(printed)
    assert len(printed) > 2
    for key, text in printed.items():
        found = flat(ast.literal_eval(text.replace("nan", "None")))
        assert found == approx(flat(readouts[key]), rel=1e-6, abs=1e-9, nan_ok=True), key


@pytest.mark.parametrize(("name", "start"), [*EXAMPLES, *FURTHER])
def test_the_script_prints_the_same_readouts(capsys, name, start):
    result = finish(name, start) if isinstance(start, str) else finish(name, **start)
    script = write_script(name, result)
    imported = set(re.findall(r"^(?:import|from) (\w+)", script, re.M))
    assert imported <= {"numpy", "sklearn", "itertools", "zlib"}
    exec(script, {})
    check_printed(name, result, capsys.readouterr().out)


def test_names_reach_the_script_as_typed_and_as_nothing_but_text(tmp_path):
    names = [*MARKUP, "'''\\", '""""); raise SystemExit(3) #', "密度"]
    columns = dict(zip(names, np.random.default_rng(0).normal(size=(7, 20)), strict=True))
    with (tmp_path / "t.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([names, *zip(*(values.tolist() for values in columns.values()), strict=True)])
    result = finish("regression", data=str(tmp_path / "t.csv"))
    (tmp_path / "code.py").write_text(script := write_script("regression", result), "utf-8")
    assert f"FEATURES = {names[:-1]!r}\nTARGET = '密度'" in script
    done = subprocess.run([sys.executable, "-I", "code.py"], cwd=tmp_path, capture_output=True, text=True, check=True)
    check_printed("regression", result, done.stdout)


def saved_rows(result, path):
    save_numbers(result, path)
    assert path.read_bytes().count(b"\xef\xbb\xbf") == 1
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_the_csv_holds_every_readout_and_then_the_table(tmp_path, name, example):
    result = finish(name, example)
    rows = saved_rows(result, tmp_path / "out.csv")
    gap = next(place for place, row in enumerate(rows) if not any(row))
    values = [value for readout in result.readouts().values() for value in flat(readout)]
    assert [row[2] for row in rows[1:gap]] == ["undefined" if value != value else str(value) for value in values]
    assert len(rows) - gap - 2 == len(result.table()[0][1]) > 0
    assert len(set(map(len, rows))) == 1


def test_names_stay_text_in_a_spreadsheet(tmp_path):
    rows = saved_rows(finish("regression", data=str(CASES / "markup_in_names.csv")), tmp_path / "out.csv")
    cells = {cell for row in rows for cell in row}
    assert {"<b>dose</b>", "age<limit", "'=gain"} <= cells
    path = write_csv(tmp_path / "t.csv", **{"@x": np.arange(9) / 2, "类别": ["+甲", "-乙", "=丙"] * 3})
    rows = saved_rows(finish("classification", data=path, show="classes", test_share=0.0), tmp_path / "out.csv")
    assert [row[0] for row in rows[-4:]] == ["类别", "'+甲", "'-乙", "'=丙"]
