"""The settings that all labs with data share."""

import contextlib
from collections.abc import Mapping
from typing import Annotated, ClassVar

from engine.controls import Number, Pick, Picks, Source, Toggle
from engine.data import sources
from engine.data.sample import Sample, default_features, default_target, take
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.settings import Offer, Settings
from engine.text import N_, _, listed

TEST_SHARE = Number(N_("Held-out share"), N_("The share of rows that is kept out of training."), 0, 0.9, percent=True)


def data_control(*suggested: str) -> Source:
    return Source(N_("Data"), N_("A built-in data set, or a CSV file of your own."), suggested)


class DataSettings(Settings):
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {"data": ("target", "features"), "target": ("features",)}

    data: Annotated[str, data_control(*sources.WITH_NUMBERS)] = "housing"
    target: Annotated[str | None, Pick(N_("Target"), N_("The column to predict."))] = None
    features: Annotated[tuple[str, ...], Picks(N_("Features"), N_("The columns to predict it from."))] = ()
    standardize: Annotated[
        bool,
        Toggle(
            N_("Standardize"),
            N_("Give each feature mean 0 and standard deviation 1, measured on the training rows."),
        ),
    ] = True

    def table(self) -> Table:
        return sources.load(self.data, self.seed)

    def wants_classes(self) -> bool:
        return False

    def takes_several_features(self) -> bool:
        """A number is predicted from one feature, so that the curve can be drawn."""
        return self.wants_classes()

    def target_column(self) -> Column:
        table = self.table()
        return table.column(self.target) if self.target else default_target(table, self.wants_classes())

    def last_column(self) -> Column:
        """The usual target where numbers and classes are both welcome."""
        columns = self.table().columns
        return next((column for column in reversed(columns) if not column.is_id), columns[-1])

    def feature_columns(self) -> tuple[Column, ...]:
        if not self.features:
            return default_features(self.table(), self.target_column(), self.takes_several_features())
        if len(self.features) > 1 and not self.takes_several_features():
            message = _("This model takes one feature, and {count} were chosen.")
            raise InputError(message.format(count=len(self.features)))
        return tuple(dict.fromkeys(map(self.table().column, self.features)))

    def sample(self) -> Sample:
        target = self.target_column()
        return take(self.table(), self.feature_columns(), target, self.wants_classes(), self._choice_notes(target))

    def suited_data(self, classes: bool) -> dict[str, str]:
        """Other built-in data, if the present ones do not have the kind of target that is wanted."""
        suited = sources.WITH_CLASSES if classes else sources.WITH_NUMBERS
        return {"data": suited[0]} if self.data in sources.BUILT_IN and self.data not in suited else {}

    def _choice_notes(self, target: Column) -> tuple[str, ...]:
        about = [_(sources.ABOUT[self.data])] if self.data in sources.ABOUT else []
        if not about and not self.target:
            about = [_("The target is “{name}”.").format(name=target.name)]
        if self.features:
            return tuple(about)
        others = [
            column for column in self.table().columns if column is not target and column.name != self.table().groups
        ]
        ids = [column.name for column in others if column.is_id]
        texts = [column.name for column in others if not column.is_numeric and not column.is_id]
        notes = [_("Left out as row numbers or IDs: {names}.").format(names=listed(ids))] if ids else []
        if texts and self.takes_several_features():
            notes.append(_("Left out as text: {names}.").format(names=listed(texts)))
        return (*notes, *about)

    def offers(self) -> dict[str, Offer]:
        columns = self.table().columns
        target, features = None, None
        # The run reports a wrong choice. The lists are needed to put it right.
        with contextlib.suppress(InputError):
            target = self.target_column().name
            features = tuple(column.name for column in self.feature_columns())
        numeric = {column.name: column.name for column in columns if column.is_numeric and column.name != target}
        return {
            "target": Offer(target, {column.name: column.name for column in columns}),
            "features": Offer(features, numeric, several=self.takes_several_features()),
        }
