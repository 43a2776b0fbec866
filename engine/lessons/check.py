"""Runs a step's states, and holds its claims against their readouts."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from engine.errors import InputError, check_among, checkpoint
from engine.labs import load_lab
from engine.lessons.claims import Claim, Facts, objection
from engine.lessons.lesson import Lesson, Step, Text, changed, located, where
from engine.lessons.prose import blocks, filled
from engine.report import report
from engine.result import Result
from engine.settings import Settings
from engine.text import _, listed
from engine.typeset import typeset

# The names of the panels that a tab shows for a Result.
PanelNames = Callable[[str, Result], list[str]]


def facts_of(result: Result) -> dict[str, Any]:
    found = report(result, {}, result.timeline().rest)
    return {**found["readouts"], **{f"setting.{name}": value for name, value in found["settings"].items()}}


@dataclass(frozen=True)
class Staged:
    """A step, with everything that its prose and its checks refer to."""

    step: Step
    result: Result
    # Those of the states under `compare`, and of the step's own as `before`.
    others: Facts
    revealed: Result | None

    def facts(self, result: Result) -> Facts:
        return {**facts_of(result), **self.others}

    def meets_goal(self, result: Result) -> bool:
        assert self.step.goal
        facts = self.facts(result)
        try:
            return not any(objection(claim, facts) for claim in self.step.goal.checks)
        except InputError:  # The user has reached a state without that readout.
            return False


def stage(number: int, step: Step, seed: int | None = None) -> Staged:
    lab, settings = load_lab(step.tab), step.settings()
    settings = settings if seed is None else settings.replace(seed=seed)

    def finished(field: str, state: Settings) -> Result:
        with located(number, field):
            return lab.finish(state)

    result = finished("set", settings)
    states = {name: finished(f"compare.{name}", changed(settings, changes)) for name, changes in step.compare.items()}
    others = {
        f"{state}:{name}": value
        for state, one in {"before": result, **states}.items()
        for name, value in facts_of(one).items()
    }
    revealed = finished("question.set", changed(settings, step.question.set)) if step.question else None
    return Staged(step, result, others, revealed)


def check_prose(number: int, staged: Staged) -> None:
    """Raises unless every number can be filled in and every formula typeset."""
    step = staged.step
    texts: dict[str, tuple[Text, Result]] = {"text": (step.text, staged.result)}
    if step.question and staged.revealed:
        texts["question.text"] = step.question.text, staged.result
        texts["question.explain"] = step.question.explain, staged.revealed
    if step.goal:
        texts |= {"goal.text": (step.goal.text, staged.result), "goal.done": (step.goal.done, staged.result)}
    for field, (text, result) in texts.items():
        facts = staged.facts(result)
        with located(number, field):
            for words in text.values():
                filled(words, facts)
                for block in blocks(words):
                    if block.is_formula:
                        typeset(block.text)


def problems(lesson: Lesson, panel_names: PanelNames) -> Iterator[str]:
    """Each false claim. A mistake in the file is raised instead."""
    for number, step in enumerate(lesson.step, 1):
        checkpoint((number - 1) / len(lesson.step))
        staged = stage(number, step)
        check_prose(number, staged)
        _check_panels(number, staged, panel_names)
        yield from _false_claims(number, staged)
        if step.goal:
            yield from _goal_problems(number, staged)
        for seed in range(1, step.seeds + 1):
            for problem in _false_claims(number, stage(number, step, seed)):
                yield _("With seed {seed}: {problem}").format(seed=seed, problem=problem)


def _check_panels(number: int, staged: Staged, panel_names: PanelNames) -> None:
    step = staged.step
    for field, scene, result in (("panel", step, staged.result), ("question.panel", step.question, staged.revealed)):
        if scene and result and scene.panel:
            with located(number, field):
                check_among(scene.panel, panel_names(step.tab, result))


def _objections(number: int, field: str, claims: list[Claim], facts: Facts) -> list[str]:
    with located(number, field):
        return [where(number, field, found) for claim in claims if (found := objection(claim, facts))]


def _false_claims(number: int, staged: Staged) -> Iterator[str]:
    yield from _objections(number, "checks", staged.step.checks, staged.facts(staged.result))
    if staged.step.question and staged.revealed:
        yield from _objections(number, "question.checks", staged.step.question.checks, staged.facts(staged.revealed))


def _goal_problems(number: int, staged: Staged) -> Iterator[str]:
    step, goal = staged.step, staged.step.goal
    assert goal
    if staged.meets_goal(staged.result):
        yield where(number, "goal", _("It is met before anything is done."))
    shown = {name.replace("-", "_") for name in step.controls}
    if hidden := [name for name in goal.solution if name.replace("-", "_") not in shown]:
        yield where(number, "goal.solution", _("The step has no control for {names}.").format(names=listed(hidden)))
    with located(number, "goal.solution"):
        solved = load_lab(step.tab).finish(changed(staged.result.settings, goal.solution))
    yield from _objections(number, "goal.solution", goal.checks, staged.facts(solved))
