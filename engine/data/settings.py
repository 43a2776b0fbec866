"""The settings that all labs with data share."""

import contextlib
from collections.abc import Mapping
from typing import Annotated, Any, ClassVar

from engine.controls import Number, Source, Toggle
from engine.data import sources
from engine.data.choice import default_features, default_target
from engine.data.sample import Sample, take
from engine.data.table import FEATURES, TARGET, Column, Table
from engine.errors import InputError
from engine.settings import Offer, Settings
from engine.text import N_, _, language

TEST_SHARE = Number(N_("Held-out share"), N_("The share of rows that is kept out of training."), 0, 0.9, percent=True)


def data_control(*suggested: str) -> Source:
    return Source(N_("Data"), N_("A built-in data set, or a table of your own."), suggested)


class DataSettings(Settings):
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {"data": ("target", "features"), "target": ("features",)}

    data: Annotated[str, data_control(*sources.WITH_NUMBERS)] = "housing"
    target: Annotated[str | None, TARGET] = None
    features: Annotated[tuple[str, ...], FEATURES] = ()
    standardize: Annotated[
        bool,
        Toggle(
            N_("Standardize"),
            N_("Give each feature mean 0 and standard deviation 1, measured on the training rows."),
        ),
    ] = True

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        implied = super().implied_by(changes)
        if changes.get("target") and changes.get("data", self.data) == self.data:
            implied["features"] = tuple(name for name in self.features if name != changes["target"])
        return implied

    def table(self) -> Table:
        return sources.load(self.data, self.seed)

    def sources(self) -> set[str]:
        return {self.data}

    def reading_notes(self) -> list[str]:
        return [note.worded() for note in sources.opened[self.data].notes] if self.data in sources.opened else []

    def tucked(self) -> set[str]:
        return {"target", "features"} if self.data in sources.BUILT_IN else set()

    def columns_like(self, other: "DataSettings") -> dict[str, Any]:
        """The edit that takes over another tab's target and features, as far as they suit this one."""
        for changes in {"target": other.target, "features": other.features}, {"target": other.target}:
            with contextlib.suppress(InputError):
                taken = self.replace(**changes)
                target = taken.target_column()
                if (target.looks_like_classes if taken.wants_classes() else target.is_numeric) and (
                    not taken.features or target not in taken.feature_columns()
                ):
                    return changes
        return {}

    def wants_classes(self) -> bool:
        return False

    def takes_several_features(self) -> bool:
        """A number is predicted from one feature, so that the curve can be drawn."""
        return self.wants_classes()

    def target_column(self) -> Column:
        table = self.table()
        return table.column(self.target) if self.target else default_target(table, self.wants_classes())

    def takes_text(self) -> bool:
        """Encoded text is several columns."""
        return self.takes_several_features()

    def feature_columns(self) -> tuple[Column, ...]:
        if not self.features:
            usable = default_features(self.table(), self.target_column(), self.takes_text()).columns
            suggested = [column for column in usable if column.name == self.table().feature]
            return usable if self.takes_several_features() else (*suggested, *usable)[:1]
        if len(self.features) > 1 and not self.takes_several_features():
            message = _("This model takes one feature, and {count} were chosen.")
            raise InputError(message.format(count=len(self.features)))
        columns = tuple(dict.fromkeys(map(self.table().column, self.features)))
        for column in () if self.takes_text() else columns:
            column.numbers()
        return columns

    def sample(self) -> Sample:
        target = self.target_column()
        return take(
            self.table(), self.feature_columns(), target, self.wants_classes(), self._choice_notes(target), language()
        )

    def suited_data(self, classes: bool) -> dict[str, str]:
        """Other built-in data, if the present ones do not have the kind of target that is wanted."""
        suited = sources.WITH_CLASSES if classes else sources.WITH_NUMBERS
        return {"data": suited[0]} if self.data in sources.BUILT_IN and self.data not in suited else {}

    def uses_default_features(self) -> bool:
        return not self.features

    def _choice_notes(self, target: Column) -> tuple[str, ...]:
        if self.data in sources.ABOUT:
            return (_(sources.ABOUT[self.data]),)
        left_out = (
            default_features(self.table(), target, self.takes_text()).notes() if self.uses_default_features() else []
        )
        return (*left_out, _("The target is “{name}”.").format(name=target.name))

    def offers(self) -> dict[str, Offer]:
        table = self.table()
        target, features = None, None
        # The run reports a wrong choice. The lists are needed to put it right.
        with contextlib.suppress(InputError):
            target = self.target_column().name
            features = tuple(column.name for column in self.feature_columns())
        usable = (one for one in table.columns if (one.is_numeric or self.takes_text()) and one.name != target)
        return {
            "target": Offer(target, table.titles(table.columns)),
            "features": Offer(features, table.titles(usable), several=self.takes_several_features()),
        }
