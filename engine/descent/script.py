"""The parts of an exported script that the race and the saddle share."""

import ast
import inspect
import textwrap
from typing import Any

from engine.descent.expression import Node
from engine.descent.formula import read_formula
from engine.descent.optimizers import Newton
from engine.descent.track import Course, Track

_SCHEDULES = {
    "constant": "",
    "step": " * 0.1 ** np.floor(3 * (t / {total}))",
    "1/t": " / (1 + 99 * (t / {total}))",
    "cosine": " * ((1 + np.cos(np.pi * (t / {total}))) / 2)",
}
_OPERATORS = {"+": ast.Add(), "-": ast.Sub(), "*": ast.Mult(), "/": ast.Div(), "^": ast.Pow()}


def _tree(node: Node) -> ast.expr:
    if node.value is not None:
        return ast.parse(repr(node.value).removesuffix(".0"), mode="eval").body
    if not node.args:
        return ast.Name(node.op)
    if node.op in _OPERATORS:
        return ast.BinOp(_tree(node.args[0]), _OPERATORS[node.op], _tree(node.args[1]))
    return ast.Call(ast.Name("np." + node.op.replace("atan", "arctan")), [_tree(node.args[0])], [])


def formula_functions(text: str) -> list[str]:
    """Written from the parsed formula, so that nothing of the typed text reaches the script."""
    formula = read_formula(text)
    value, dx, dy, xx, xy, yy = (
        ast.unparse(_tree(node)) for node in (formula.value, *formula.gradient, *formula.hessian)
    )
    return [
        f"def loss(x, y):\n    return {value}",
        f"def gradient(x, y):\n    return np.array(np.broadcast_arrays({dx}, {dy}, x)[:2])",
        f"def hessian(x, y):\n    xx, xy, yy, _ = np.broadcast_arrays({xx}, {xy}, {yy}, x)\n"
        "    return np.array([[xx, xy], [xy, yy]])",
    ]


def optimizer_classes(tracks: tuple[Track, ...]) -> list[str]:
    """The app's own update rules, without their type annotations."""
    classes: dict[str, str] = {}
    for track in tracks:
        kind = type(track.course.runner.optimizer())
        rules: list[Any] = [kind, kind.__mro__[1]] if "super()" in inspect.getsource(kind.step) else [kind]
        for rule, base in zip(rules[::-1], ("", f"({rules[-1].__name__})"), strict=False):
            step = textwrap.dedent(inspect.getsource(rule.step)).splitlines()[1:]
            start = [] if base else ["    def __init__(self, **state):", "        vars(self).update(state)", ""]
            lines = [f"class {rule.__name__}{base}:", *start, "    def step(self, theta, g, rate):"]
            classes[rule.__name__] = "\n".join([*lines, *(f"    {line}" for line in step)])
    return list(classes.values())


def optimizer_call(course: Course) -> str:
    optimizer = course.runner.optimizer()
    return f"{type(optimizer).__name__}({', '.join(f'{name}={value!r}' for name, value in vars(optimizer).items())})"


def update(course: Course, gradient: str) -> str:
    """The line that moves `theta` in update number `t`."""
    if isinstance(course.runner.optimizer(), Newton):
        gradient = f"(np.linalg.pinv(hessian(*theta).T) @ ({gradient}).T[..., None])[..., 0].T"
    schedule = _SCHEDULES[course.schedule].format(total=course.total)
    return f"theta = optimizer.step(theta, {gradient}, {course.rate}{schedule})"


def updates(track: Track) -> str:
    """The range of a runner's loop, which ends early where the app stopped it."""
    return f"range({track.updates[-1]}):" + (f"  # It was stopped here: {track.stop}." if track.stop else "")
