import re
import tomllib

import pytest

from engine.labs import TITLES, load_lab
from engine.lessons.lesson import Lesson, built_in, read_lesson
from engine.lessons.prose import GAP, blocks, filled
from engine.lessons.writing import as_step
from main import main
from tests.helpers import CASES, DATA, EXAMPLES

STEP = '[[step]]\ntab = "regression"\ntitle = "A step"\ntext = "MSE is {train_mse}."\n'
QUESTION = '[step.question]\ntext = "Which?"\nchoices = ["a", "b"]\nexplain = "So."\n'
GOAL = 'controls = ["degree"]\n[step.goal]\ntext = "Go."\ndone = "Done."\n'


def gaps(text):
    return {match[1] for block in blocks(text) if not block.is_formula for match in GAP.finditer(block.text)}


@pytest.fixture
def check(qapp, tmp_path, capsys):
    """Checks a lesson whose second step ends with these lines. Returns the status and all that was printed."""

    def run(lines, *flags):
        (tmp_path / "mine.toml").write_text(f'title = "Mine"\n{STEP}{STEP}{lines}', "utf-8")
        status = main(["lessons", str(tmp_path / "mine.toml"), "--check", *map(str, flags)])
        return status, "".join(capsys.readouterr())

    return run


def test_all_claims_of_the_built_in_lessons_hold(qapp, capsys):
    status, printed = main(["lessons", "--check"]), capsys.readouterr().out
    assert (status, printed.count("All claims hold.")) == (0, 8), printed


def texts(value):
    if isinstance(value, dict) and "en" in value:
        yield value
    elif isinstance(value, dict | list):
        for part in value.values() if isinstance(value, dict) else value:
            yield from texts(part)


@pytest.mark.parametrize(("name", "tab"), list(zip(built_in(), TITLES, strict=True)))
def test_a_built_in_lesson_is_whole_in_both_languages(name, tab):
    lesson = read_lesson(built_in()[name])
    assert 5 <= len(lesson.step) <= 8
    assert {step.tab for step in lesson.step} == {tab}
    assert any(step.goal for step in lesson.step)
    assert all(step.checks or step.question or step.goal for step in lesson.step)
    for text in texts(lesson.model_dump()):
        if "zh" not in text:
            assert not re.search("[a-z]{2}", text["en"])
            continue
        assert gaps(text["en"]) == gaps(text["zh"]), text
        english, chinese = ([block.text for block in blocks(words) if block.is_formula] for words in text.values())
        assert english == chinese


def test_format_1_opens_whole(qapp):
    lesson = read_lesson(DATA / "format1.toml")
    assert [(bool(step.question), bool(step.goal)) for step in lesson.step] == [(True, False), (False, True)]
    assert main(["lessons", str(DATA / "format1.toml"), "--check"]) == 0


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ("colour = 3", "Step 2, colour: There is no such field."),
        ('example = "circles"', "Step 2, example: “circles” is not one of: squares"),
        ("set = { degre = 3 }", "Step 2, set: There is no setting “degre”"),
        ("set = { degree = 99 }", "Step 2, set: Degree must be between 0 and 20"),
        ("set = { line = 3 }", "Step 2, set: line: Input should be"),
        (f"set = {{ data = '{CASES / 'small_line.csv'}' }}", "small_line.csv” is not open"),
        ('controls = ["speed"]', "Step 2, controls: “speed”"),
        ('panel = "roc"', "Step 2, panel: “roc” is not one of: points, scores"),
        ('checks = [["train_mse", "!", 3]]', "Step 2, checks: A check is"),
        ('checks = [["trian_mse", "<", 3]]', "Step 2, checks: There is no readout “trian_mse”"),
        ('checks = [["weights", "<", 3]]', "no single number"),
        (QUESTION, "Step 2, question.answer: This field is missing."),
        (QUESTION + "answer = 3", "Step 2, question: Value error, answer counts from 1"),
        (QUESTION.replace("So.", "{nothing}") + "answer = 1", "Step 2, question.explain: There is no readout"),
        (QUESTION.replace('"So."', r"'$$\href{x}{y}$$'") + "answer = 1", "cannot use the command “\\href”"),
        (QUESTION.replace('"So."', r"'$$\frac{$$'") + "answer = 1", "Step 2, question.explain: The formula"),
        ("text = ", "not TOML"),
    ],
)
def test_a_mistake_is_reported_with_step_and_field(check, lines, cause):
    status, printed = check(lines)
    assert status == 2
    assert cause in printed


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        (
            'checks = [["train_mse", "<", 0.5, "test_mse"]]',
            "Step 2, checks: ['train_mse', '<', 0.5, 'test_mse'] is false",
        ),
        ('set = { test-share = 0 }\nchecks = [["test_mse", ">=", 0]]', "the two sides are undefined, 0"),
        ('seeds = 3\nchecks = [["train_mse", "~", 90]]', "With seed 1: Step 2"),
        (GOAL + 'checks = [["train_mse", "<", 999]]\nsolution = { degree = 2 }', "met before anything is done"),
        (GOAL + 'checks = [["train_mse", "<", 1]]\nsolution = { degree = 2 }', "Step 2, goal.solution"),
        (GOAL + 'checks = [["train_mse", "<", 50]]\nsolution = { data = "line" }', "no control for data"),
    ],
)
def test_a_false_claim_fails_the_check(check, lines, problem):
    status, printed = check(lines)
    assert status == 1
    assert problem in printed


def test_a_lesson_can_use_a_table_that_the_user_has_opened(check):
    lines = 'set = { data = "small_line.csv" }\nchecks = [["rows", "=", 20]]'
    assert check(lines, "--data", CASES / "small_line.csv")[0] == 0


def test_prose_is_filled_and_never_evaluated():
    facts = {"a": 0.12345, "b.c": [1, 2500.0], "none": None}
    text = "{a} {a 5} {a %} {b.c.2 4} {none} {0.__class__} {a!r}\n\n中\n文 $$ {a} $$"
    assert [block.text for block in filled(text, facts)] == [
        "0.123 0.12345 12.3\u00a0% 2,500 undefined {0.__class__} {a!r}",
        "中文",
        "{a}",
    ]


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_a_copied_step_gives_back_the_state(name, example):
    for settings in (start := load_lab(name).example(example)), start.replace(seed=5):
        (step,) = Lesson.model_validate(tomllib.loads('title = "Mine"\n' + as_step(name, settings, 3))).step
        assert (step.settings(), step.at) == (settings, 3)
