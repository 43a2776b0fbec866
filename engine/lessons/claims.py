"""A claim is data: `["sgd.loss", "<", 0.5, "batch.loss"]` compares a readout with half of another."""

import math
import operator
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

from engine.errors import InputError
from engine.text import _, listed, number

Claim: TypeAlias = list[Any]
# Readouts and settings by name. One that is undefined is None.
Facts: TypeAlias = Mapping[str, Any]
RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": lambda left, right: math.isclose(left, right, rel_tol=1e-6, abs_tol=1e-12),
    "~": lambda left, right: math.isclose(left, right, rel_tol=0.05),
}


def check_form(claim: Claim) -> None:
    def is_term(term: Any) -> bool:
        parts = term if isinstance(term, list) else [term]
        return all(isinstance(part, str | float) or (isinstance(part, int) and abs(part) < 2**63) for part in parts)

    relation = claim[1] if len(claim) in (3, 4) and isinstance(claim[1], str) else ""
    is_about_words = relation == "is" and len(claim) == 3 and isinstance(claim[0], str)
    if not (relation in RELATIONS or is_about_words) or not all(map(is_term, claim)):
        message = _("A check is a readout, a relation ({relations}), perhaps a factor, and a number or a readout.")
        raise InputError(message.format(relations=listed([*RELATIONS, "is"])))


def fact(facts: Facts, name: str) -> Any:
    """`weights.1` is the first entry of `weights`."""
    if name in facts:
        return facts[name]
    whole, _dot, place = name.rpartition(".")
    entries = facts.get(whole)
    if isinstance(entries, list) and place.isdecimal() and len(place) < 9 and 1 <= int(place) <= len(entries):
        return entries[int(place) - 1]
    names = (known for known in facts if ":" not in known and not known.startswith("setting."))
    raise InputError(
        _("There is no readout “{name}”. The readouts are: {names}.").format(name=name, names=listed(names, 40))
    )


def _value(facts: Facts, term: Any) -> float:
    """A list is a sum. What is undefined is NaN, of which no claim is true."""
    if isinstance(term, list):
        return sum(_value(facts, part) for part in term)
    value = fact(facts, term) if isinstance(term, str) else term
    if isinstance(value, list | str):
        raise InputError(_("The readout “{name}” is no single number.").format(name=term))
    return math.nan if value is None else float(value)


def objection(claim: Claim, facts: Facts) -> str:
    """Why the claim is false, or nothing if it holds."""
    left, relation, *right = claim
    if relation == "is":
        value = fact(facts, left)
        if ("undefined" if value is None else value) == right[0]:
            return ""
        return _("{claim} is false: the readout is {value}.").format(claim=claim, value=value)
    first, second = _value(facts, left), math.prod(_value(facts, term) for term in right)
    if RELATIONS[relation](first, second):
        return ""
    sides = (_("undefined") if math.isnan(side) else number(side, 6) for side in (first, second))
    return _("{claim} is false: the two sides are {sides}.").format(claim=claim, sides=listed(sides))
