"""What a lab hands to the screen and to the command line."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from engine.errors import checkpoint
from engine.settings import Offer, Settings
from engine.text import number


@dataclass(frozen=True)
class Undefined:
    """Stands in for a number that does not exist, so that it can never pass as 0."""

    reason: str


Readout: TypeAlias = "float | str | Undefined | Sequence[Readout]"
# A name and a list or an array, for each column.
Columns: TypeAlias = list[tuple[str, Any]]


@dataclass(frozen=True)
class Timeline:
    """What the playback bar moves along, from 0 to `end`. Its step buttons move by 1."""

    end: int
    seconds: float
    caption: Callable[[float], str]
    # Whether places between two steps mean anything.
    smooth: bool = False
    # How the playback begins: "play", or paused at the "start" or the "end".
    opening: str = "end"
    # Set where playback sweeps a setting: the edit that leads to a place, and the present place.
    edit_for: Callable[[float], Mapping[str, Any]] | None = None
    place: float = 0

    @property
    def rest(self) -> float:
        """Where a still picture shows it."""
        return self.place if self.edit_for else 0 if self.opening == "start" else self.end

    @classmethod
    def counting(
        cls, first: int, last: int, seconds: float, caption: str, smooth: bool = False, opening: str = "end"
    ) -> "Timeline":
        def captioned(at: float) -> str:
            return caption.format(now=number(first + int(at), 9), end=number(last, 9))

        return cls(last - first, seconds, captioned, smooth, opening)


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(ABC):
    settings: Settings
    # The share of the work that is done. The last Result of a run has 1.
    progress: float = 1.0

    @abstractmethod
    def readouts(self) -> dict[str, Readout]: ...

    @abstractmethod
    def takeaway(self, at: float) -> str:
        """One sentence on what is happening at this place in the playback."""

    @abstractmethod
    def timeline(self) -> Timeline: ...

    @abstractmethod
    def notes(self) -> list[str]:
        """What the reader should know about the data and the method."""

    @abstractmethod
    def table(self) -> Columns:
        """The numbers behind the main plot."""

    def warm_up(self) -> None:
        """Fills the caches that drawing reads, so that on large data the GUI thread has nothing to compute."""
        self.notes()

    def item_names(self, readout: str) -> tuple[str, ...]:
        """What the entries of a readout that is a list stand for, if they are not simply numbered."""
        return ()

    def offers(self) -> dict[str, Offer]:
        return {}


@dataclass(frozen=True)
class Example:
    title: str
    changes: Mapping[str, Any]


@dataclass(frozen=True)
class Lab:
    settings: type[Settings]
    run: Callable[[Any], Iterator[Result]]
    # The first example is the one that the tab opens on.
    examples: Mapping[str, Example]

    def example(self, name: str) -> Settings:
        return self.settings().replace(**self.examples[name].changes)

    def finish(self, settings: Settings) -> Result:
        for result in self.run(settings):
            checkpoint()
            if result.progress == 1:
                break
        return result
