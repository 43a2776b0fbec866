"""Whatever a parser is given, it returns a result or a clear refusal, in bounded time and memory."""

import contextlib
import faulthandler
import io
import json
import os
import random
import re
import tracemalloc

import openpyxl
import pytest

from engine.data.preview import preview
from engine.descent.formula import read_formula
from engine.errors import InputError
from engine.labs import load_lab
from engine.lessons.check import check_prose, stage
from engine.lessons.lesson import read_lesson
from engine.reading.file import File
from engine.reading.options import Reading
from engine.reading.reader import Reader
from engine.workspace import read_workspace
from tests.helpers import CASES, DATA, some_results

ROUNDS = int(os.environ.get("FITLENS_FUZZ", "150"))
SECONDS, BYTES = 60, 200_000_000
PIECES = [
    *"\"',;\t\n\r\0 .-+%()[]{}$=\\#e^",
    "1e999",
    "nan",
    "9" * 40,
    "²",
    "٣",
    "\uff0c",
    "\ufeff",
    "\n\n",
    "0",
    "x" * 500,
]
VALUES = [
    None,
    True,
    -1,
    0,
    1e308,
    2**70,
    0.5,
    "",
    "x",
    "9^9^9",
    [],
    [0],
    [[1, 2]],
    [1, 2],
    {},
    {"kind": "adam"},
    "\ud800",
]


@pytest.fixture
def survives():
    refusals = []

    @contextlib.contextmanager
    def guard():
        # A watchdog for a hang, and no measure of speed.
        faulthandler.dump_traceback_later(SECONDS, exit=True, file=2)
        tracemalloc.reset_peak()
        before = tracemalloc.get_traced_memory()[0]
        try:
            yield
            refusals.append("")
        except InputError as error:
            refusals.append(str(error))
            assert len(refusals[-1]) > 10
        finally:
            faulthandler.cancel_dump_traceback_later()
        assert tracemalloc.get_traced_memory()[1] - before < BYTES

    tracemalloc.start()
    yield guard
    tracemalloc.stop()
    assert 0 < sum(map(bool, refusals)) < len(refusals)


def mutated(rng, text):
    for _edit in range(rng.choice([1, 1, 2, 8])):
        start = rng.randrange(len(text) + 1)
        end = start + rng.choice([0, 0, 1, 5, 60])
        text = text[:start] + rng.choice([*PIECES, "", "", text[start:end] * 3]) + text[end:]
    return text


def test_formulas(survives):
    rng = random.Random(1)
    words = [*"xy()+-*/^e", "**", "sin(", "exp(", "log(", "sqrt(", "abs(", "pi", "9", "0", "1e308", ".5", "x^"]
    for _round in range(ROUNDS):
        text = rng.choice(
            [mutated(rng, "x^2 - y^2 + sin(3x)"), "".join(rng.choices(words, k=rng.choice([3, 5, 9, 150])))]
        )
        with survives():
            read_formula(text)
            some_results(lab := load_lab("race"), lab.settings().replace(formula=text, steps=5))


def test_tables(survives):
    rng, texts = random.Random(2), [path.read_text("utf-8") for path in sorted(CASES.glob("*.csv"))]
    book = openpyxl.Workbook()
    for line in texts[0].splitlines():
        book.active.append(line.split(","))
    book.save(workbook := io.BytesIO())
    for _round in range(3 * ROUNDS):
        text = mutated(rng, rng.choice(texts).replace(",", rng.choice(",;\t "))[: rng.choice([8, 30, 9999])])
        data = text.encode(rng.choice(["utf-8", "utf-16", "gb18030"]))
        if rng.random() < 0.1:
            data = mutated(rng, workbook.getvalue().decode("latin-1")).encode("latin-1", "replace")
        options = rng.choice([{}, {}, {"header": rng.random() < 0.5}, {"first_row": 3}, {"separator": "gaps"}])
        with survives():
            assert preview(Reader(File("t", data), Reading(**options)).read()).kinds


def with_one_value_replaced(rng, value):
    if not (isinstance(value, dict | list) and value) or rng.random() < 0.05:
        return rng.choice(VALUES)
    key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
    if "tabs" in value and rng.random() < 0.8:
        key = rng.choice(["tabs", "tables"])
    value[key] = with_one_value_replaced(rng, value[key])
    return value


def test_workspaces(survives, tmp_path, monkeypatch):
    rng, text, path = random.Random(3), (DATA / "format1.fitlens").read_text(), tmp_path / "w.fitlens"
    before = read_workspace(DATA / "format1.fitlens").tabs
    for _round in range(2 * ROUNDS):
        spoiled = (
            mutated(rng, text) if rng.random() < 0.3 else json.dumps(with_one_value_replaced(rng, json.loads(text)))
        )
        path.write_text(rng.choice([spoiled] * 50 + ["[" * 100_000]), "utf-8")
        with survives():
            found = read_workspace(path)
            monkeypatch.setattr("engine.data.sources.opened", found.tables)
            for name, tab in found.tabs.items():
                if tab != before[name] or name == "classification":
                    some_results(load_lab(name), tab.settings, most=2)


def test_lessons(survives, tmp_path):
    rng, text, path = random.Random(4), (DATA / "format1.toml").read_text("utf-8"), tmp_path / "l.toml"
    values = list(re.finditer(r'"[^"\n]*"|\b\d[\d.]*|\[[^\[\]\n]*,[^\[\]\n]*\]', text))
    for _round in range(ROUNDS):
        spot, value = rng.choice(values), json.dumps(rng.choice(VALUES))
        path.write_text(rng.choice([mutated(rng, text), text[: spot.start()] + value + text[spot.end() :]]), "utf-8")
        with survives():
            for number, step in enumerate(read_lesson(path).step, 1):
                check_prose(number, staged := stage(number, step))
                assert not step.goal or staged.meets_goal(staged.result) in (True, False)
