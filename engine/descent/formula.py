"""Reads a typed formula. Formulas travel in shared files, so only arithmetic and listed functions pass."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from engine.controls import Control
from engine.descent.expression import FUNCTIONS, Node, apply, constant, derivative
from engine.errors import InputError
from engine.text import _, listed, raised

LONGEST = 300
DEEPEST = 40
MOST_NODES = 6000
LARGEST_POWER = 1000

_ATOMS = {"x": Node("x"), "y": Node("y"), "pi": constant(math.pi), "π": constant(math.pi), "e": constant(math.e)}
_CALLS = {name: name for name in FUNCTIONS} | {"ln": "log"}
# Characters that word processors and Chinese keyboards put in place of the plain ones.
_LOOKALIKES = str.maketrans("−–×·÷（）＋－XY", "--**/()+-xy")  # noqa: RUF001
_TOKEN = re.compile(r"(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|\*\*|[a-z_]+|\S", re.ASCII | re.IGNORECASE)
_NAME = re.compile("|".join(sorted([*_ATOMS, *_CALLS], key=len, reverse=True)))


class FormulaError(InputError):
    def __init__(self, problem: str, text: str, start: int, length: int) -> None:
        marked = f"{text[max(0, start - 20) : start]}▸{text[start : start + 20]}"
        message = _("The formula has a mistake at character {place}, “{marked}”: {problem}")
        super().__init__(message.format(place=start + 1, marked=marked, problem=problem))
        self.start, self.length = start, length


@dataclass(frozen=True)
class Formula:
    value: Node
    gradient: tuple[Node, Node]
    hessian: tuple[Node, Node, Node]


@lru_cache(32)
def read_formula(text: str) -> Formula:
    if len(text) > LONGEST:
        raise InputError(_("A formula can have {most} characters at most.").format(most=LONGEST))
    value = _Parser(text).whole()
    dx, dy = _derive(value, "x"), _derive(value, "y")
    return Formula(value, (dx, dy), (_derive(dx, "x"), _derive(dx, "y"), _derive(dy, "y")))


def tidied(text: str) -> str:
    """For reading: x² − y² in place of x^2 - y^2."""
    return re.sub(r"(?:\^|\*\*)(\d+)(?![\d.e^*])", lambda power: raised(int(power[1])), text).replace("-", "−")


def _derive(node: Node, variable: str) -> Node:
    try:
        derived = derivative(node, variable)
    except (ArithmeticError, ValueError) as error:
        raise InputError(_("The formula has no slope: part of it is undefined or too large.")) from error
    if derived.size > MOST_NODES:
        raise InputError(_("The formula is too intricate: its derivatives would take too long to compute."))
    return derived


@dataclass(frozen=True, eq=False)
class FormulaText(Control):
    def check(self, value: str) -> None:
        read_formula(value)


class _Parser:
    """Recursive descent. A product needs no sign: `3x`, `xy` and `2(x + 1)` all multiply."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens: list[tuple[str, int]] = []
        for match in _TOKEN.finditer(text.translate(_LOOKALIKES)):
            word = match[0].lower()
            names = list(_NAME.finditer(word))
            if names and "".join(name[0] for name in names) == word:
                self.tokens += [(name[0], match.start() + name.start()) for name in names]
            elif not word.isspace():
                self.tokens.append((word, match.start()))
        self.tokens.append(("", len(text)))
        self.place = 0
        self.depth = 0

    @property
    def token(self) -> str:
        return self.tokens[self.place][0]

    def take(self, *tokens: str) -> bool:
        found = self.token in tokens
        self.place += found
        return found

    def mistake(self, problem: str, place: int | None = None) -> FormulaError:
        token, start = self.tokens[self.place if place is None else place]
        return FormulaError(problem, self.text, start, len(token))

    def build(self, place: int, make: Callable[..., Node], *args: object) -> Node:
        try:
            return make(*args)
        except OverflowError:
            raise self.mistake(_("this gives a number that is too large."), place) from None
        except (ZeroDivisionError, ValueError):
            raise self.mistake(_("this is undefined."), place) from None

    def whole(self) -> Node:
        node = self.sum()
        if self.token:
            raise self.mistake(_("“{token}” cannot stand here.").format(token=self.token))
        return node

    def sum(self) -> Node:
        node = self.product()
        while (sign := self.token) in ("+", "-"):
            self.place += 1
            node = self.build(self.place - 1, Node.__add__ if sign == "+" else Node.__sub__, node, self.product())
        return node

    def product(self) -> Node:
        node = self.signed()
        while True:
            place = self.place
            if self.take("/"):
                node = self.build(place, Node.__truediv__, node, self.signed())
            elif self.take("*") or self.token == "(" or self.token[:1].isalpha():
                node = self.build(place, Node.__mul__, node, self.signed())
            else:
                return node

    def signed(self) -> Node:
        self.depth += 1
        if self.depth > DEEPEST:
            raise self.mistake(_("it is nested too deeply."))
        node = -self.signed() if self.take("-") else self.signed() if self.take("+") else self.power()
        self.depth -= 1
        return node

    def power(self) -> Node:
        base, place = self.atom(), self.place
        if self.take("²", "³"):
            exponent = constant(2 if self.tokens[place][0] == "²" else 3)
        elif self.take("^", "**"):
            exponent = self.signed()
        else:
            return base
        if abs(exponent.value or 0) > LARGEST_POWER:
            raise self.mistake(_("a power can be {most} at most.").format(most=LARGEST_POWER), place)
        return self.build(place, Node.__pow__, base, exponent)

    def atom(self) -> Node:
        token, place = self.token, self.place
        if token == "(":
            return self.bracket()
        if self.take(*_ATOMS):
            return _ATOMS[token]
        if self.take(*_CALLS):
            if self.token != "(":
                raise self.mistake(_("write {name}(…), with brackets.").format(name=token), place)
            return self.build(place, apply, _CALLS[token], self.bracket())
        if re.match(r"\.?[0-9]", token):
            self.place += 1
            return self.build(place, constant, float(token))
        if token[:1].isalpha():
            problem = _("“{token}” is unknown. Use x, y, pi, e and these functions: {names}.")
            raise self.mistake(problem.format(token=token, names=listed(_CALLS, 20)))
        raise self.mistake(_("a number, x, y or a bracket should come here."))

    def bracket(self) -> Node:
        opening = self.place
        self.place += 1
        node = self.sum()
        if not self.token:
            raise self.mistake(_("this bracket is never closed."), opening)
        if not self.take(")"):
            raise self.mistake(_("“{token}” cannot stand here.").format(token=self.token))
        return node
