import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from PySide6.QtGui import QImage

from engine.labs import TITLES
from main import main
from tests.helpers import CASES, DATA

ROOT = Path(__file__).parent.parent


def fitlens(*arguments, **environment):
    bare = {key: value for key, value in os.environ.items() if "DISPLAY" not in key and key != "QT_QPA_PLATFORM"}
    command = [sys.executable, str(ROOT / "main.py"), *map(str, arguments)]
    return subprocess.run(command, env=bare | environment, capture_output=True, encoding="utf-8", timeout=120)


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("nothing", "invalid choice"),
        ("race --rate fast", "Learning rate must be a number"),
        ("race --rate -1", "Learning rate must be between"),
        ("race --rate nan", "must be a number"),
        ("race --rate 1,000", "no thousands mark"),
        ("race --epochs 2.5", "whole number"),
        ("race --start 1", "2 numbers"),
        ("race --runners batch,lion", "not “lion”"),
        ("race --runners adam:speed=2", "no setting “speed”"),
        ("race --example none", "no example “none”"),
        ("race --data missing.csv", "cannot be read"),
        ("race --data hosing", "neither a file nor built-in"),
        ("race --target price", "no column “price”. The columns are: lstat, medv"),
        ("race --target lstat --features lstat", "both the target and a feature"),
        ("race --epochs 1000000", "limit is 200,000,000"),
        ("race --colour red", "unrecognized"),
        ("race --figure out.bmp", ".png"),
        ("race --figure out.png --size 9x9", "from 200 to 6000"),
        ("race --figure out.png --size large", "like 1920x1080"),
        ("race --figure out.png --panel roc", "not one of: surface, fits"),
        ("race --sheet 2", "only with --data FILE"),
        ("race --language fr", "invalid choice"),
        ("race --workspace missing.fitlens", "cannot be read"),
        ("race --figure no/such/folder.png", "cannot be written"),
        ("cv --folds 491", "490 rows are too few for 491 folds"),
        ("cv --data iris --metric mse", "holds classes"),
        ("classification --data iris --positive rose", "no class “rose”"),
        ("regularization --no-standardize --penalty ridge --alpha 1", "to solve exactly"),
    ],
)
def test_bad_input_names_its_cause(qapp, refusal, command, cause):
    assert cause in refusal(command)


def test_json_has_the_values_in_use_and_the_reason_for_a_null(report):
    found = report("classification --threshold 99")
    assert list(found) == ["settings", "readouts", "notes"]
    assert found["settings"]["positive"] == ["Sick"]
    assert found["readouts"]["precision"] is None
    assert "precision is undefined: No case is predicted positive." in found["notes"]


def test_values_may_start_with_a_minus(report):
    found = report("race --formula -cos(x)-cos(y) --start -1,-0.5 --steps 3")
    assert (found["settings"]["surface"], found["settings"]["start"]) == ("formula", [-1, -0.5])


def test_a_flag_without_effect_is_named(report):
    assert "With these settings, --epochs had no effect." in report("race --surface rosenbrock --epochs 3")["notes"]


def test_one_rate_replaces_those_of_an_example(readouts):
    found = readouts("race --example rates --rate 0.2")
    assert [found[f"{name}.rate"] for name in ("batch", "batch-2", "batch-3")] == [0.2] * 3


def test_text_output_begins_with_the_takeaway(capsys):
    assert main(["run", "cv"]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert lines[0].endswith("MSE 22.01.")
    assert any(re.fullmatch(r"mean_score +22\.0098\d+", line) for line in lines)


@pytest.mark.parametrize("name", TITLES)
def test_each_lab_has_help(capsys, name):
    with pytest.raises(SystemExit, match="0"):
        main(["run", name, "--help"])
    assert "--seed" in capsys.readouterr().out


def test_a_figure_needs_no_display(tmp_path):
    figure = tmp_path / "鞍点 3d.png"
    done = fitlens("run", "saddle", "--noise", "--show", "3d", "--figure", figure, PYTHONIOENCODING="ascii")
    assert (done.returncode, done.stderr) == (0, "")
    image = QImage(str(figure))
    assert len({image.pixel(x, 700) for x in range(200, 1200, 5)}) > 30


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can lack a display")
def test_a_missing_display_gives_one_message():
    done = fitlens(PYTHONIOENCODING="utf-8")
    assert done.returncode == 1
    assert done.stderr.count("\n") == 1
    assert "no display" in done.stderr


def test_help_imports_nothing_heavy():
    imports = fitlens("--help", PYTHONPROFILEIMPORTTIME="1").stderr
    assert "engine.labs" in imports
    assert not re.search(r"numpy|pydantic|PySide6", imports)


def documented_lesson():
    return re.search(r"```toml\n(.*?)```", (ROOT / "docs" / "lessons.md").read_text("utf-8"), re.S)[1]


def documented_commands():
    pages = [*ROOT.glob("README*.md"), *sorted(ROOT.glob("docs/*.md"))]
    return [
        line
        for page in pages
        for line in re.findall(r"^fitlens ((?:run|lessons) [a-z-].*?)(?: +#.*)?$", page.read_text("utf-8"), re.M)
    ]


@pytest.mark.parametrize("command", documented_commands())
def test_the_manual_s_commands_run(qapp, capsys, monkeypatch, tmp_path, command):
    monkeypatch.chdir(tmp_path)
    shutil.copy(CASES / "small_line.csv", "mine.csv")
    shutil.copy(DATA / "format1.fitlens", "lecture.fitlens")
    Path("mine.toml").write_text(documented_lesson(), "utf-8")
    assert main(shlex.split(command)) == 0, capsys.readouterr().err
