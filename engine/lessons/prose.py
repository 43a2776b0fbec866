"""A step's text: plain paragraphs, formulas between `$$`, and `{readout}` where a number goes."""

import re
from dataclasses import dataclass

from engine.lessons.claims import Facts, fact
from engine.text import _, listed, number

GAP = re.compile(r"\{([A-Za-z][\w.:-]*)(?: (%|[1-9]))?\}", re.ASCII)
# No line ends within “30 %” or “f − m”.
_UNBROKEN = re.compile(r"(?<=\d) (?=%)| (?=− )|(?<= −) ")


@dataclass(frozen=True)
class Block:
    text: str
    is_formula: bool


def blocks(text: str) -> list[Block]:
    found = []
    for place, part in enumerate(text.split("$$")):
        for paragraph in [part] if place % 2 else re.split(r"\n\s*\n", part):
            # A line break within a paragraph is a space, except between Chinese characters.
            joined = re.sub(r"(?<=[\u2e80-\uffef])\n(?=[\u2e80-\uffef])", "", paragraph)
            if joined.strip():
                words = " ".join(joined.split())
                found.append(Block(words if place % 2 else _UNBROKEN.sub("\u00a0", words), place % 2 == 1))
    return found


def filled(text: str, facts: Facts) -> list[Block]:
    """`{name}` has three digits, `{name 5}` has five, and `{name %}` is a percentage."""

    def shown(value: object, form: str) -> str:
        if isinstance(value, list):
            return listed(shown(part, form) for part in value)
        if not isinstance(value, int | float):
            return _("undefined") if value is None else str(value)
        return f"{number(100 * value, 3)}\u00a0%" if form == "%" else number(value, int(form or 3))

    def fill(match: re.Match[str]) -> str:
        return shown(fact(facts, match[1]), match[2])

    return [block if block.is_formula else Block(GAP.sub(fill, block.text), False) for block in blocks(text)]
