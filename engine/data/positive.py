"""Which classes count as positive."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools
from engine.data.sample import Sample
from engine.data.table import find_name, folded
from engine.errors import InputError
from engine.settings import Offer
from engine.text import _, listed

_YES = {"yes", "y", "true", "positive", "pos", "sick", "malignant", "spam", "fraud", "是", "阳性"}
_NO = {"0", "-1", "no", "n", "false", "negative", "neg", "healthy", "benign", "否", "阴性"}


@dataclass(frozen=True)
class Sides:
    # The places of the positive classes, and the shown names of both sides.
    places: tuple[int, ...]
    positive: tuple[str, ...]
    negative: tuple[str, ...]

    @property
    def positive_name(self) -> str:
        return _side_name(self.positive, self.negative) or _("Positive")

    @property
    def negative_name(self) -> str:
        return _side_name(self.negative, self.positive) or _("Negative")

    def truth(self, sample: Sample) -> Bools:
        return np.isin(sample.y, self.places)

    def offer(self, sample: Sample) -> Offer:
        options = dict(zip(sample.keys, sample.classes, strict=True))
        return Offer(tuple(sample.keys[place] for place in self.places), options, several=len(options) > 2)


def _side_name(own: tuple[str, ...], other: tuple[str, ...]) -> str:
    return _("not {name}").format(name=other[0]) if len(own) > len(other) == 1 else listed(own, 2)


def choose_sides(sample: Sample, wanted: tuple[str, ...], suggested: tuple[str, ...]) -> Sides:
    classes = sample.keys
    places = {name: _find_class(name, classes) for name in wanted or _likely(classes, suggested)}
    for name, place in places.items():
        # With one class only, naming the absent one is a fair way to say that there are no positives.
        if place is None and len(classes) > 1:
            message = _("“{target}” has no class “{name}”. Its classes are: {classes}.")
            raise InputError(message.format(target=sample.target, name=name, classes=listed(classes)))
    chosen = sorted({place for place in places.values() if place is not None})
    return Sides(
        tuple(chosen),
        tuple(sample.classes[place] for place in chosen),
        tuple(name for place, name in enumerate(sample.classes) if place not in chosen),
    )


def _find_class(name: str, classes: tuple[str, ...]) -> int | None:
    place = find_name(name, classes)
    return find_name(name.removesuffix(".0"), classes) if place is None else place


def _likely(classes: tuple[str, ...], suggested: tuple[str, ...]) -> list[str]:
    if suggested and set(suggested) <= set(classes):
        return list(suggested)
    affirming = [name for name in classes if folded(name) in _YES]
    return (affirming or [name for name in classes if folded(name) not in _NO])[-1:]
