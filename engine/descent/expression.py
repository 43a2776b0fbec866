"""Expressions in x and y as trees: built, differentiated and turned into functions, with no eval."""

import math
import operator
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any

import numpy as np

from engine.arrays import Real

Function = Callable[[Real, Real], Real]


@dataclass(frozen=True, eq=False)
class Node:
    op: str
    args: tuple["Node", ...] = ()
    value: float | None = None

    @cached_property
    def size(self) -> int:
        return 1 + sum(arg.size for arg in self.args)

    def __add__(self, other: "Node") -> "Node":
        return other if self.value == 0 else self if other.value == 0 else apply("+", self, other)

    def __sub__(self, other: "Node") -> "Node":
        return self if other.value == 0 else apply("-", self, other)

    def __mul__(self, other: "Node") -> "Node":
        if self.value is None and other.value is not None:
            return other * self
        if self.value is not None and other.op == "*" and other.args[0].value is not None:
            return (self * other.args[0]) * other.args[1]
        return self if self.value == 0 else other if self.value == 1 else apply("*", self, other)

    def __truediv__(self, other: "Node") -> "Node":
        if other.value is not None:
            return apply("/", ONE, other) * self
        return self if self.value == 0 else apply("/", self, other)

    def __pow__(self, other: "Node") -> "Node":
        return self if other.value == 1 else ONE if other.value == 0 else apply("^", self, other)

    def __neg__(self) -> "Node":
        return constant(-1) * self


def constant(value: float) -> Node:
    if not math.isfinite(value):
        raise OverflowError
    return Node("constant", value=float(value))


def apply(op: str, *args: Node) -> Node:
    """Raises ArithmeticError or ValueError where constant parts have no finite value."""
    if all(arg.value is not None for arg in args):
        return constant(FOR_FLOATS[op](*(arg.value for arg in args)))
    return Node(op, args)


ZERO, ONE, TWO = constant(0), constant(1), constant(2)
# Each function with its derivative.
FUNCTIONS: dict[str, Callable[[Node], Node]] = {
    "sin": lambda u: apply("cos", u),
    "cos": lambda u: -apply("sin", u),
    "tan": lambda u: ONE + apply("tan", u) ** TWO,
    "atan": lambda u: ONE / (ONE + u**TWO),
    "sinh": lambda u: apply("cosh", u),
    "cosh": lambda u: apply("sinh", u),
    "tanh": lambda u: ONE - apply("tanh", u) ** TWO,
    "exp": lambda u: apply("exp", u),
    "log": lambda u: ONE / u,
    "sqrt": lambda u: constant(0.5) / apply("sqrt", u),
    "abs": lambda u: apply("sign", u),
    "sign": lambda u: ZERO,
}
Library = dict[str, Callable[..., Any]]
_ARITHMETIC: Library = {"+": operator.add, "-": operator.sub, "*": operator.mul}
FOR_ARRAYS: Library = _ARITHMETIC | {"/": np.divide, "^": np.power} | {f: getattr(np, f) for f in FUNCTIONS}
# Ten times faster than numpy on one number, but these raise where numpy gives NaN or infinity.
FOR_FLOATS: Library = {
    **_ARITHMETIC,
    **{name: getattr(math, name) for name in FUNCTIONS if hasattr(math, name)},
    "/": operator.truediv,
    "^": math.pow,
    "abs": abs,
    "sign": lambda u: float((u > 0) - (u < 0)),
}


def derivative(node: Node, variable: str) -> Node:
    if not node.args:
        return ONE if node.op == variable else ZERO
    u, du = node.args[0], derivative(node.args[0], variable)
    if node.op in FUNCTIONS:
        return du * FUNCTIONS[node.op](u)
    v, dv = node.args[1], derivative(node.args[1], variable)
    match node.op:
        case "+":
            return du + dv
        case "-":
            return du - dv
        case "*":
            return du * v + u * dv
        case "/":
            return du / v - dv * u / v**TWO
    through_base = v * du * u ** (v - ONE)
    return through_base if dv.value == 0 else through_base + dv * node * apply("log", u)


def as_function(node: Node, library: Library) -> Function:
    if not node.args:
        value = node.value
        return {"x": lambda x, y: x, "y": lambda x, y: y}.get(node.op, lambda x, y: value)
    op, first, last = library[node.op], node.args[0], node.args[-1]
    f = as_function(first, library)
    if len(node.args) == 1:
        return lambda x, y: op(f(x, y))
    g, a, b = as_function(last, library), first.value, last.value
    # Common shapes get a function of their own: the calls saved are half the time of a step.
    shapes: dict[tuple[object, ...], Function] = {
        ("x", "^", 2): lambda x, y: x * x,
        ("y", "^", 2): lambda x, y: y * y,
        (None, "^", 2): lambda x, y: (u := f(x, y)) * u,
        (None, "^", 3): lambda x, y: (u := f(x, y)) * u * u,
        (None, "^", 4): lambda x, y: (u := f(x, y)) * u * u * u,
        ("constant", "*", "x"): lambda x, y: a * x,
        ("constant", "*", "y"): lambda x, y: a * y,
        ("constant", "*", None): lambda x, y: a * g(x, y),
        ("constant", "-", "x"): lambda x, y: a - x,
        ("y", "-", None): lambda x, y: y - g(x, y),
        (None, "+", None): lambda x, y: f(x, y) + g(x, y),
        (None, "-", None): lambda x, y: f(x, y) - g(x, y),
        (None, "*", None): lambda x, y: f(x, y) * g(x, y),
    }
    right = last.op if b is None else b
    for shape in product((first.op, None), [node.op], (right, None)):
        if shape in shapes:
            return shapes[shape]
    return lambda x, y: op(f(x, y), g(x, y))
