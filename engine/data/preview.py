"""What the preview of a table says about its columns."""

from collections.abc import Iterable
from dataclasses import dataclass

from engine.data.choice import any_target, default_features, likely_scores
from engine.data.positive import choose_sides
from engine.data.sample import take
from engine.data.table import Column, Table
from engine.errors import InputError
from engine.settings import Offer
from engine.text import _, language


@dataclass(frozen=True)
class Preview:
    offers: dict[str, Offer]
    # For each column: what it holds, and what it is used for.
    kinds: list[str]
    uses: list[str]
    notes: list[str]
    problem: str


def preview(table: Table) -> Preview:
    target, roles = any_target(table), table.roles
    scores = likely_scores(table, target) if target.looks_like_classes else None
    others = [column for column in table.columns if column is not target]
    offers = {
        "target": Offer(target.name, table.titles(table.columns)),
        "features": Offer((), table.titles(others), several=True, is_unused=scores is not None),
        "positive": Offer(is_unused=True),
        "scores": Offer(
            scores.name if scores else "",
            {"": _("None: fit a model"), **table.titles(column for column in others if column.is_numeric)},
            is_unused=not target.looks_like_classes,
        ),
        "groups": Offer(roles.groups, {"": _("None"), **table.titles(others)}),
    }
    features: Iterable[Column] = ()
    notes, problem = [note.worded() for note in table.notes], ""
    try:
        chosen = default_features(table, target, True)
        features = (scores,) if scores else chosen.columns
        offers["features"] = Offer(tuple(table.titles(features)), table.titles(others), True, is_unused=bool(scores))
        has_classes = target.looks_like_classes or not target.is_numeric
        sample = take(table, tuple(features), target, has_classes, tuple(chosen.notes()), language())
        notes = sample.described()
        if has_classes:
            offers["positive"] = choose_sides(sample, (), roles.positive).offer(sample)
    except InputError as error:
        problem = str(error)
    uses = dict.fromkeys(features, _("scores") if scores else _("feature")) | {target: _("target")}
    return Preview(
        offers,
        [_kind(column) for column in table.columns],
        [_("groups") if column.name == roles.groups else uses.get(column, "") for column in table.columns],
        notes,
        problem,
    )


def _kind(column: Column) -> str:
    if column.kind:
        return _("IDs") if column.kind == "id" else _("dates")
    return _("numbers") if column.is_numeric else _("classes") if column.looks_like_classes else _("text")


def suited_tab(table: Table, current: str) -> str:
    """The tab in sight, unless it cannot predict this table's target."""
    target = any_target(table)
    if target.names_classes:
        return current if current == "cv" else "classification"
    is_unsuited = current == "saddle" or (current == "classification" and not target.looks_like_classes)
    return "regression" if is_unsuited else current
