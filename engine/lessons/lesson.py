"""A lesson is one TOML file. It names settings and readouts, and can neither load nor run anything."""

import contextlib
import tomllib
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

import resources
from engine.errors import InputError, check_among
from engine.files import check_version, opening, read_bytes
from engine.labs import TITLES, load_lab
from engine.lessons.claims import Claim, check_form
from engine.settings import Settings
from engine.text import _, language, listed

SUFFIX = ".toml"
VERSION = 1
MOST_BYTES = 1_000_000
Changes = dict[str, Any]


class Part(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def _by_language(text: Any) -> Any:
    return {"en": text} if isinstance(text, str) else text


# Both languages side by side, or a plain string for one.
Text = Annotated[
    dict[Literal["en", "zh"], Annotated[str, Field(max_length=3000)]],
    BeforeValidator(_by_language),
    Field(min_length=1),
]


def said(text: Text) -> str:
    return next((words for code, words in text.items() if code == language()), next(iter(text.values())))


class Scene(Part):
    """What is put on screen, and what is claimed about it."""

    set: Changes = {}
    # Where the playback stands, and whether it runs from there.
    at: float | None = Field(None, ge=0)
    play: bool = False
    panel: str = ""
    checks: list[Claim] = Field([], max_length=50)


class Question(Scene):
    """Its scene is the one that reveals the answer."""

    text: Text
    choices: list[Text] = Field(min_length=2, max_length=6)
    answer: int = Field(ge=1)
    explain: Text

    @model_validator(mode="after")
    def _check_answer(self) -> Self:
        if self.answer > len(self.choices):
            raise ValueError(_("answer counts from 1, and there are {count} choices").format(count=len(self.choices)))
        return self


class Goal(Part):
    text: Text
    checks: list[Claim] = Field(min_length=1, max_length=50)
    solution: Changes
    done: Text


class Step(Scene):
    tab: str
    example: str = ""
    title: Text
    text: Text
    controls: list[str] = []
    hide_answers: bool = False
    # Other states of the same tab, whose readouts are known as `name:readout`.
    compare: dict[str, Changes] = Field({}, max_length=8)
    # The checks must also hold with each seed from 1 to this.
    seeds: int = Field(0, ge=0, le=20)
    question: Question | None = None
    goal: Goal | None = None

    def settings(self) -> Settings:
        lab = load_lab(self.tab)
        return changed(lab.example(self.example) if self.example else lab.settings(), self.set)


class Lesson(Part):
    version: int = VERSION
    title: Text
    step: list[Step] = Field(min_length=1, max_length=100)


def changed(settings: Settings, changes: Changes) -> Settings:
    """Names and values may be written as on the command line."""
    controls, parsed = settings.controls(), {}
    for key, value in changes.items():
        if (name := key.replace("-", "_")) not in controls:
            message = _("There is no setting “{name}”. The settings are: {names}.")
            raise InputError(message.format(name=key, names=listed(controls, 40)))
        parsed[name] = controls[name].parse(value) if isinstance(value, str) else value
    # Checked first, since what follows from a change is worked out from values of the right type.
    typed = settings.with_only(parsed)
    return settings.replace(**{name: getattr(typed, name) for name in parsed})


@contextlib.contextmanager
def located(number: int, field: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(where(number, field, str(error))) from error


def where(number: int, field: str, problem: str) -> str:
    return _("Step {number}, {field}: {problem}").format(number=number, field=field, problem=problem)


def read_lesson(path: Path) -> Lesson:
    data = read_bytes(path, MOST_BYTES)
    with opening(path):
        return _parsed(data)


def _parsed(data: bytes) -> Lesson:
    try:
        document = tomllib.loads(data.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise InputError(_("it is not TOML in UTF-8 ({problem}).").format(problem=error)) from error
    check_version(document.get("version"), VERSION)
    try:
        lesson = Lesson.model_validate(document)
    except ValidationError as error:
        raise InputError(_worded(error)) from error
    for number, step in enumerate(lesson.step, 1):
        _check_step(number, step)
    return lesson


def _worded(error: ValidationError) -> str:
    first = min(error.errors(), key=lambda one: one["type"] != "extra_forbidden")
    known = {"missing": _("This field is missing."), "extra_forbidden": _("There is no such field.")}
    problem, place = (
        known.get(first["type"], first["msg"]),
        [one + 1 if isinstance(one, int) else one for one in first["loc"]],
    )
    if len(place) > 1 and place[0] == "step":
        return where(int(place[1]), ".".join(map(str, place[2:])) or "step", problem)
    return f"{'.'.join(map(str, place))}: {problem}"


def _check_step(number: int, step: Step) -> None:
    """All that can be known without running the lab."""

    with located(number, "tab"):
        check_among(step.tab, TITLES)
    lab = load_lab(step.tab)
    if step.example:
        with located(number, "example"):
            check_among(step.example, lab.examples)
    with located(number, "controls"):
        for name in step.controls:
            check_among(name.replace("-", "_"), lab.settings.editable())
    if step.question and step.goal:
        raise InputError(where(number, "goal", _("A step has a question or a goal, and not both.")))
    with located(number, "set"):
        settings = step.settings()
    others = {f"compare.{name}": changes for name, changes in step.compare.items()}
    others |= {"question.set": step.question.set} if step.question else {}
    others |= {"goal.solution": step.goal.solution} if step.goal else {}
    for field, changes in others.items():
        with located(number, field):
            changed(settings, changes)
    for field, part in (("checks", step), ("question.checks", step.question), ("goal.checks", step.goal)):
        with located(number, field):
            for claim in part.checks if part else ():
                check_form(claim)


def built_in() -> dict[str, Path]:
    """In the suggested order."""
    return {path.stem.partition("-")[2]: path for path in sorted((resources.FOLDER / "lessons").glob("*.toml"))}


@cache
def built_in_title(name: str) -> Text:
    """Without checking the lesson, which would import its lab."""
    title: Text = tomllib.loads(built_in()[name].read_text("utf-8").partition("[[step]]")[0])["title"]
    return title
