"""The kinds of setting. One declaration gives the widget, the flag and the validation."""

import csv
import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.errors import InputError
from engine.text import _, listed, plain


@dataclass(frozen=True, eq=False)
class Control:
    label: str
    help: str

    def parse(self, text: str) -> Any:
        """The value that a typed text or a flag stands for."""
        return text.strip()

    def check(self, value: Any) -> None:
        """Raise InputError unless the value is allowed."""

    def refusal(self, wanted: str, given: object) -> InputError:
        message = _("{setting} must be {wanted}, not “{given}”.")
        return InputError(message.format(setting=_(self.label), wanted=wanted, given=given))

    def parse_float(self, text: str) -> float:
        try:
            value = float(text.replace("−", "-"))
        except ValueError:
            value = math.nan
        if not math.isfinite(value):
            raise self.refusal(_("a number"), text)
        return value


@dataclass(frozen=True, eq=False)
class Number(Control):
    low: float
    high: float
    log: bool = False
    whole: bool = False
    percent: bool = False
    # The stretch that the slider covers, where the allowed range is too wide to drag over.
    slider: tuple[float, float] | None = None

    def parse(self, text: str) -> float:
        text = text.strip()
        if re.fullmatch(r"[1-9]\d{0,2}(,\d{3})+", text):
            if not self.whole:
                raise self.refusal(_("written with a decimal point and no thousands mark"), text)
            text = text.replace(",", "")
        elif re.fullmatch(r"[-−]?\d*,\d+\s*%?", text):
            text = text.replace(",", ".")
        if self.percent and text.endswith("%"):
            return self.parse_float(text[:-1]) / 100
        value = self.parse_float(text)
        if self.whole and not value.is_integer():
            raise self.refusal(_("a whole number"), text)
        return int(value) if self.whole else value

    def show(self, value: float) -> str:
        return f"{plain(value * 100)} %" if self.percent else plain(value)

    def check(self, value: float) -> None:
        if not self.low <= value <= self.high:
            wanted = _("between {low} and {high}").format(low=self.show(self.low), high=self.show(self.high))
            raise self.refusal(wanted, self.show(value))


@dataclass(frozen=True, eq=False)
class Toggle(Control):
    prominent: bool = False

    def parse(self, text: str) -> bool:
        word = text.strip().lower()
        if word not in ("on", "true", "yes", "1", "off", "false", "no", "0"):
            raise self.refusal(_("on or off"), text)
        return word in ("on", "true", "yes", "1")


@dataclass(frozen=True, eq=False)
class Choice(Control):
    options: Mapping[str, str]
    # Other ways to type an option.
    aliases: Mapping[str, str] = field(default_factory=dict)

    def parse(self, text: str) -> str:
        return self.aliases.get(text.lower(), text.strip().lower())

    def check(self, value: str) -> None:
        if value not in self.options:
            raise self.refusal(_("one of {options}").format(options=listed(self.options)), value)


@dataclass(frozen=True, eq=False)
class Buttons(Choice):
    """A choice shown as a row of buttons. An option with no title gets no button."""


@dataclass(frozen=True, eq=False)
class Switch(Buttons):
    """Chooses among the views of a tab. It sits above the plots, not in the form."""


@dataclass(frozen=True, eq=False)
class Hidden(Control):
    """Set by other settings alone: it has no widget and no flag."""


@dataclass(frozen=True, eq=False)
class Numbers(Control):
    """A short list of numbers, such as the two of a point. A count of None allows any length."""

    count: int | None
    LIMIT = 1e32

    def parse(self, text: str) -> tuple[float, ...]:
        return tuple(self.parse_float(part) for part in text.strip("() ").split(",") if part.strip())

    def show(self, value: tuple[float, ...]) -> str:
        return ", ".join(map(plain, value))

    def check(self, value: tuple[float, ...]) -> None:
        if self.count is not None and len(value) != self.count:
            wanted = _("{count} numbers with commas between them").format(count=self.count)
            raise self.refusal(wanted, self.show(value))
        if any(abs(part) > self.LIMIT for part in value):
            raise self.refusal(_("within {limit} of zero").format(limit=plain(self.LIMIT)), self.show(value))


@dataclass(frozen=True, eq=False)
class Source(Control):
    """The name of a built-in data set, or of a table that the user has opened."""

    suggested: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Pick(Control):
    """One of the options that the data offer, such as a column."""


@dataclass(frozen=True, eq=False)
class Words(Control):
    """A list with commas between. One that holds a comma goes in double quotes."""

    def parse(self, text: str) -> tuple[str, ...]:
        parts = next(csv.reader([" ".join(text.splitlines())[:100_000]], skipinitialspace=True))
        return tuple(part.strip() for part in parts if part.strip())

    def show(self, value: tuple[str, ...]) -> str:
        return ", ".join(f'"{word}"' if "," in word else word for word in value)


@dataclass(frozen=True, eq=False)
class Picks(Words):
    """Some of the options that the data offer."""
