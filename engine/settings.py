"""Settings: everything that decides what a lab computes."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Annotated, Any, ClassVar, Self

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from engine.arrays import Span
from engine.controls import Control, Hidden, Number
from engine.errors import InputError
from engine.text import N_

LARGEST_SEED = 2**32 - 1


@dataclass(frozen=True)
class Offer:
    """What a control can learn only from the data or from a run."""

    # The value in use. A setting of None leaves that choice to the lab.
    value: Any = None
    options: Mapping[str, str] = field(default_factory=dict)
    several: bool = False
    # If so many are picked already, one more takes the place of the first.
    most: int | None = None
    span: Span | None = None
    label: str = ""
    hint: str = ""
    is_unused: bool = False
    # For a control that holds a list of Fields: the offers for each of them.
    parts: tuple[Mapping[str, "Offer"], ...] = ()


def merged(early: Mapping[str, Offer], late: Mapping[str, Offer]) -> dict[str, Offer]:
    """A run's offers over those of its settings, whose lists of options stay unless replaced."""
    return dict(early) | {
        name: replace(offer, options=early[name].options) if name in early and not offer.options else offer
        for name, offer in late.items()
    }


def first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc']))}: {first['msg']}"


class Fields(BaseModel):
    """A frozen set of values, each annotated with its Control."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)

    # The headings of the form and the fields under each. All other fields fold away.
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {}
    # A change of the key sends these fields back to their defaults, since their old values lose meaning.
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    @classmethod
    @cache
    def controls(cls) -> dict[str, Control]:
        return {
            name: next(item for item in info.metadata if isinstance(item, Control))
            for name, info in cls.model_fields.items()
        }

    @classmethod
    def editable(cls) -> list[str]:
        return [name for name, control in cls.controls().items() if not isinstance(control, Hidden)]

    @classmethod
    @cache
    def defaults(cls) -> dict[str, Any]:
        return {name: info.default for name, info in cls.model_fields.items()}

    @model_validator(mode="after")
    def _check_controls(self) -> Self:
        for name, control in self.controls().items():
            if (value := getattr(self, name)) is not None:
                control.check(value)
        return self

    def replace(self, **changes: Any) -> Self:
        """A validated copy with the changes and what follows from them."""
        return self.with_only({**self.implied_by(changes), **changes})

    def with_only(self, changes: Mapping[str, Any]) -> Self:
        try:
            return type(self)(**{**vars(self), **changes})
        except ValidationError as error:
            raise InputError(first_problem(error)) from error

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        return {
            name: self.defaults()[name]
            for cause, names in self.resets.items()
            if cause in changes and changes[cause] != getattr(self, cause)
            for name in names
        }

    def unused(self) -> set[str]:
        """The fields that have no effect, given the others."""
        return set()

    def tucked(self) -> set[str]:
        """Fields of the sections that fold away for now."""
        return set()


class Settings(Fields):
    # Fields that change only how a Result is drawn. Editing them restarts no job.
    cosmetic: ClassVar[frozenset[str]] = frozenset()

    seed: Annotated[
        int,
        Number(
            N_("Seed"),
            N_("Decides every random draw: the same seed gives the same result."),
            0,
            LARGEST_SEED,
            whole=True,
            slider=(0, 999),
        ),
    ] = 666

    def offers(self) -> dict[str, Offer]:
        """Options that must be on hand even when the run fails. May read data, so it belongs in the job."""
        return {}

    def sources(self) -> set[str]:
        """The data that these settings name."""
        return set()

    def reading_notes(self) -> list[str]:
        """Those of a Result's notes that say how a file was read."""
        return []

    def without_cosmetics(self) -> Self:
        return self.model_copy(update={name: self.defaults()[name] for name in self.cosmetic})

    def shown_at(self, at: float) -> dict[str, Any]:
        """The values of the controls whose state changes along the playback."""
        return {}

    def edit_at(self, at: float, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        """What an edit means when it is made at this place in the playback."""
        return changes
