import errno
import json
import os
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from engine.data import sources
from engine.errors import InputError
from engine.labs import TITLES, load_lab
from engine.workspace import Tab, Workspace, read_workspace, save_workspace
from tests.helpers import CASES, DATA, EXAMPLES, opened

EMPTY = Workspace("race", {}, {})


@pytest.fixture
def path(tmp_path):
    save_workspace(EMPTY, tmp_path / "w.fitlens")
    return tmp_path / "w.fitlens"


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_every_example_comes_back_as_it_was_saved(path, name, example):
    tab = Tab(load_lab(name).example(example), example, 2.5)
    save_workspace(Workspace(name, {name: tab}, {}), path)
    found = read_workspace(path)
    assert (found.current, found.tabs[name], list(found.tabs)) == (name, tab, list(TITLES))


def test_tables_travel_inside_with_no_trace_of_their_folder(path):
    for case in CASES.glob("*.csv"):
        opened(case)
    save_workspace(Workspace("race", {}, sources.opened), path)
    found = read_workspace(path).tables
    assert len(found) == len(sources.opened) == 12
    for name, table in sources.opened.items():
        assert found[name].is_like(table)
        assert (found[name].notes, found[name].lines.tolist()) == (table.notes, table.lines.tolist())
    assert CASES.name not in path.read_text().replace('"cases"', "")


def test_format_1_opens_whole(readouts):
    path = DATA / "format1.fitlens"
    found = read_workspace(path)
    assert (found.current, list(found.tables)) == ("regression", ["label_spellings.csv", "small_line.csv"])
    assert [(runner.kind, runner.rate) for runner in found.tabs["race"].settings.runners] == [
        ("batch", None),
        ("adam", 0.5),
    ]
    assert readouts("regression --workspace", path)["weights"] == approx([1.969924812])
    assert readouts("classification --workspace", path)["auc"] == 0.875
    assert readouts("saddle --workspace", path)["batch.escape_step"] > found.tabs["saddle"].settings.flips[0] == 120
    stored = json.loads(path.read_text())["tabs"]
    for name, tab in found.tabs.items():
        assert stored[name]["settings"].items() <= tab.settings.model_dump(mode="json").items()


def first_column(document):
    return document["tables"]["label_spellings.csv"]["columns"][0]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda it: it.update(version=2), "a newer fitlens saved it, in format 2"),
        (lambda it: it.pop("format"), "no fitlens workspace"),
        (lambda it: it.pop("tabs"), "tabs: Field required"),
        (lambda it: it.update(current="trees"), "no tab “trees”"),
        (lambda it: it["tabs"]["cv"]["settings"].update(folds=0), "Folds must be between"),
        (lambda it: it["tabs"]["cv"]["settings"].update(folds="many"), "folds: Input should be"),
        (lambda it: it["tabs"]["race"]["settings"].update(formula="__import__('os')"), "formula has a mistake"),
        (lambda it: it["tabs"]["cv"]["settings"].update(data=str(CASES / "small_line.csv")), "is missing"),
        (lambda it: first_column(it).update(values="AAAAAAAAAAA="), "table “label_spellings.csv” is damaged"),
        (lambda it: first_column(it).update(labels=["only one"]), "table “label_spellings.csv” is damaged"),
        (lambda it: first_column(it).update(values="?"), "it is damaged"),
    ],
)
def test_a_damaged_or_newer_file_is_refused_with_the_reason(path, spoil, cause):
    spoil(document := json.loads((DATA / "format1.fitlens").read_text()))
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match=cause):
        read_workspace(path)
    assert not sources.opened


def test_a_full_disk_leaves_the_old_file_whole(path, monkeypatch):
    def full(_file):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = path.read_bytes()
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        save_workspace(Workspace("cv", {}, {}), path)
    assert (path.read_bytes(), list(path.parent.iterdir())) == (before, [path])


def test_a_kill_in_the_middle_of_a_save_leaves_the_old_file_whole(path):
    script = """
import itertools, sys, time, pathlib
from engine.errors import is_unwanted
from engine.workspace import *
pieces = itertools.count()
is_unwanted.set(lambda: next(pieces) == 300 and (print("midway", flush=True), time.sleep(60)))
save_workspace(Workspace("cv", {}, {}), pathlib.Path(sys.argv[1]))
"""
    before = path.read_bytes()
    with subprocess.Popen([sys.executable, "-c", script, path], stdout=subprocess.PIPE, text=True) as saving:
        assert saving.stdout.readline() == "midway\n"
        saving.kill()
    assert path.read_bytes() == before
    assert len(list(path.parent.iterdir())) == 2


@pytest.mark.skipif(sys.platform == "win32", reason="links and modes are POSIX")
def test_saving_keeps_a_link_and_the_file_s_mode(path):
    (link := path.with_name("link.fitlens")).symlink_to(path)
    path.chmod(0o600)
    save_workspace(Workspace("cv", {}, {}), link)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, read_workspace(path).current) == (True, 0o600, "cv")


def test_a_changed_file_gets_a_new_name_and_an_unchanged_one_keeps_its_own(tmp_path):
    names = []
    for last in 6, 6, 7:
        (tmp_path / "mine.csv").write_text(f"x,y\n1,2\n3,{last}")
        names.append(opened(tmp_path / "mine.csv"))
    assert names == ["mine.csv", "mine.csv", "mine.csv (2)"]
    assert np.array_equal(sources.opened["mine.csv"].columns[1].values, [2, 6])
