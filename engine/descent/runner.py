"""A runner is an optimizer with its settings. A roster is the runners of one race."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, ClassVar

import numpy as np

from engine.arrays import Floats
from engine.controls import Choice, Control, Number, Toggle
from engine.descent import optimizers
from engine.errors import InputError
from engine.settings import Fields, Offer
from engine.text import N_, _, listed

MOST_RUNNERS = 10


@dataclass(frozen=True)
class Kind:
    title: str
    optimizer: type[optimizers.Descent]
    # The rows behind one update, on data: "all", "one", or "some" for the race's batch size.
    rows: str = "some"


KINDS = {
    "batch": Kind(N_("Batch"), optimizers.Descent, "all"),
    "sgd": Kind(N_("SGD"), optimizers.Descent, "one"),
    "mini-batch": Kind(N_("Mini-batch"), optimizers.Descent),
    "momentum": Kind(N_("Momentum"), optimizers.Momentum),
    "adam": Kind(N_("Adam"), optimizers.Adam),
    "nesterov": Kind(N_("Nesterov"), optimizers.Nesterov),
    "adagrad": Kind(N_("AdaGrad"), optimizers.AdaGrad),
    "rmsprop": Kind(N_("RMSProp"), optimizers.RMSProp),
    "adadelta": Kind(N_("AdaDelta"), optimizers.AdaDelta),
    "adamw": Kind(N_("AdamW"), optimizers.AdamW),
    "newton": Kind(N_("Newton"), optimizers.Newton, "all"),
}
# The factor on the rate, from the share of the run that is over.
SCHEDULES: dict[str, Callable[[Floats], Floats]] = {
    "step": lambda done: 0.1 ** np.floor(3 * done),
    "1/t": lambda done: 1 / (1 + 99 * done),
    "cosine": lambda done: (1 + np.cos(np.pi * done)) / 2,
}
SCHEDULE = Choice(
    N_("Schedule"),
    N_("How the rate falls over the run: to a tenth after each third, like 1/t to a hundredth, or along a cosine."),
    {"constant": N_("Constant"), "step": N_("Step"), "1/t": N_("1/t"), "cosine": N_("Cosine")},
)
RATE = Number(
    N_("Learning rate"), N_("How far one update moves. This sets every runner’s rate."), 1e-70, 1e35, log=True
)
BATCH_SIZE = Number(
    N_("Batch size"),
    N_("The rows behind one update. The last batch of a pass may be short; no row is dropped."),
    1,
    10_000_000,
    log=True,
    whole=True,
    slider=(1, 512),
)
_OPTIMIZER_FIELDS = {"beta", "rho", "bias_correction", "weight_decay"}


class Runner(Fields):
    """A field that is None follows the race, or the optimizer's usual value."""

    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "": ("kind", "rate", "batch_size", "schedule", "beta", "rho", "weight_decay", "bias_correction")
    }

    kind: Annotated[
        str, Choice(N_("Optimizer"), N_("The update rule."), {name: kind.title for name, kind in KINDS.items()})
    ] = "batch"
    rate: Annotated[float | None, dataclasses.replace(RATE, help=N_("How far one update moves."))] = None
    batch_size: Annotated[int | None, BATCH_SIZE] = None
    schedule: Annotated[str | None, SCHEDULE] = None
    beta: Annotated[
        float | None, Number(N_("Momentum β"), N_("The share of the last direction that is kept."), 0, 0.999)
    ] = None
    rho: Annotated[
        float | None,
        Number(N_("Memory ρ"), N_("The share of the mean squared gradient that is kept."), 0, 0.9999),
    ] = None
    weight_decay: Annotated[
        float | None, Number(N_("Weight decay λ"), N_("How hard each update pulls towards zero."), 0, 1)
    ] = None
    bias_correction: Annotated[
        bool | None, Toggle(N_("Bias correction"), N_("Make up for the averages starting at zero."))
    ] = None

    def unused(self) -> set[str]:
        kind = KINDS[self.kind]
        unused = _OPTIMIZER_FIELDS - {field.name for field in dataclasses.fields(kind.optimizer)}
        return unused if kind.rows == "some" else unused | {"batch_size"}

    def optimizer(self) -> optimizers.Descent:
        given = {name: getattr(self, name) for name in _OPTIMIZER_FIELDS - self.unused()}
        return KINDS[self.kind].optimizer(**{name: value for name, value in given.items() if value is not None})

    def optimizer_offers(self) -> dict[str, Offer]:
        optimizer = self.optimizer()
        return {name: Offer(getattr(optimizer, name)) for name in _OPTIMIZER_FIELDS - self.unused()}


@dataclass(frozen=True, eq=False)
class Roster(Control):
    """As a flag: `batch,adam:0.5,momentum:rate=0.1:beta=0.8`."""

    def parse(self, text: str) -> tuple[Runner, ...]:
        return tuple(self._parse_runner(entry) for entry in text.split(",") if entry.strip())

    def _parse_runner(self, text: str) -> Runner:
        kind, *parts = text.split(":")
        controls = Runner.controls()
        values = {"kind": controls["kind"].parse(kind)}
        for part in parts:
            key, _equals, value = part.rpartition("=")
            name = key.strip().replace("-", "_") or "rate"
            if name not in controls:
                message = _("A runner has no setting “{name}”. Its settings are: {names}.")
                raise InputError(message.format(name=key, names=listed(controls)))
            values[name] = controls[name].parse(value)
        return Runner().replace(**values)

    def check(self, value: tuple[Runner, ...]) -> None:
        if not 1 <= len(value) <= MOST_RUNNERS:
            raise InputError(_("There must be from 1 to {most} runners.").format(most=MOST_RUNNERS))


ROSTER = Roster(N_("Runners"), N_("The optimizers that take part, each with its own settings if you wish."))


def roster(text: str) -> tuple[Runner, ...]:
    return ROSTER.parse(text)


@dataclass(frozen=True)
class Badge:
    """How one runner is told from the others."""

    name: str
    title: str
    # Picks its colour and shape. A kind keeps its slot in every race.
    slot: int


def kind_title(kind: str, has_rows: bool) -> str:
    return _("Plain descent") if kind == "batch" and not has_rows else _(KINDS[kind].title)


def badges(runners: tuple[Runner, ...], has_rows: bool) -> list[Badge]:
    kinds = list(KINDS)
    spare = [slot for slot in (7, 9, 6, 8, 10, 5, 4, 3, 2, 1, 0) if all(kinds[slot] != one.kind for one in runners)]
    seen: Counter[str] = Counter()
    made: list[Badge] = []
    for runner in runners:
        seen[runner.kind] += 1
        title, copy = kind_title(runner.kind, has_rows), seen[runner.kind]
        if runner.schedule in SCHEDULES:
            title = f"{title}, {_(SCHEDULE.options[runner.schedule])}"
        if any(badge.title == title for badge in made):
            title = f"{title} {copy}"
        first = Badge(runner.kind, title, kinds.index(runner.kind))
        made.append(first if copy == 1 else Badge(f"{runner.kind}-{copy}", title, spare.pop(0)))
    return made
