"""A `.fitlens` file: every tab's settings, with the user's tables inside."""

import base64
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from engine.data import sources
from engine.data.table import NOTES, Column, Note, Roles, Table
from engine.errors import InputError, checkpoint
from engine.files import check_version, opening, read_bytes, replacing
from engine.labs import TITLES, load_lab
from engine.settings import Settings, first_problem
from engine.text import _

SUFFIX = ".fitlens"
FORMAT, VERSION = "fitlens workspace", 1
MOST_BYTES = 1_000_000_000


@dataclass(frozen=True)
class Tab:
    settings: Settings
    # The example that was chosen last.
    example: str
    # The place in the playback. None opens it as the lab would.
    at: float | None = None

    @classmethod
    def opening(cls, name: str) -> "Tab":
        lab = load_lab(name)
        example = next(iter(lab.examples))
        return cls(lab.example(example), example)


@dataclass(frozen=True)
class Workspace:
    current: str
    tabs: dict[str, Tab]
    tables: dict[str, Table]


class _Stored(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, defer_build=True)


class _StoredColumn(_Stored):
    name: str
    # Base64 of little-endian doubles: exact, and many times quicker than JSON's numbers.
    values: str
    labels: tuple[str, ...]
    stray: tuple[int, str] | None
    kind: Literal["", "id", "date"]


class _StoredTable(_Stored):
    columns: list[_StoredColumn] = Field(min_length=1)
    lines: str
    notes: list[tuple[str, str]]
    roles: Roles


class _StoredTab(_Stored):
    settings: dict[str, Any]
    example: str
    at: float | None = Field(ge=0)


class _StoredWorkspace(_Stored):
    format: str
    version: int
    current: str
    tabs: dict[str, _StoredTab]
    tables: dict[str, _StoredTable]


def save_workspace(workspace: Workspace, path: Path) -> None:
    tabs = {
        name: {"settings": tab.settings.model_dump(mode="json"), "example": tab.example, "at": tab.at}
        for name, tab in ({name: Tab.opening(name) for name in TITLES} | workspace.tabs).items()
    }
    tables = {name: _stored_table(table) for name, table in workspace.tables.items()}
    document = {"format": FORMAT, "version": VERSION, "current": workspace.current, "tabs": tabs, "tables": tables}
    with replacing(path) as file:
        # Piece by piece, so that a large table is never held twice.
        for piece in json.JSONEncoder(indent=1, allow_nan=False, default=_packed).iterencode(document):
            checkpoint()
            file.write(piece.encode())
        if file.tell() > MOST_BYTES:
            raise InputError(_("The workspace would be too large to open again. Remove a table from it."))


def _stored_table(table: Table) -> dict[str, Any]:
    columns = [{name: getattr(column, name) for name in _StoredColumn.model_fields} for column in table.columns]
    return {"columns": columns, "lines": table.lines, "notes": table.notes, "roles": table.roles.model_dump()}


def _packed(values: Any) -> str:
    return base64.b64encode(values.astype("<f8").tobytes()).decode()


def read_workspace(path: Path) -> Workspace:
    """Changes nothing in the app: the caller puts it in place once all of it has been read."""
    data = read_bytes(path, MOST_BYTES)
    with opening(path):
        try:
            document = json.loads(data)
            del data
            if not isinstance(document, dict) or document.get("format") != FORMAT:
                raise InputError(_("it is no fitlens workspace."))
            check_version(document.get("version"), VERSION)
            return _restored(_StoredWorkspace.model_validate(document))
        except (ValueError, RecursionError) as error:
            problem = first_problem(error) if isinstance(error, ValidationError) else error
            raise InputError(_("it is damaged ({problem}).").format(problem=problem)) from error


def _restored(stored: _StoredWorkspace) -> Workspace:
    if unknown := [name for name in (stored.current, *stored.tabs) if name not in TITLES]:
        raise InputError(_("there is no tab “{name}”.").format(name=unknown[0]))
    tables = {name: _restored_table(name, table) for name, table in stored.tables.items()}
    tabs = {}
    for name, tab in stored.tabs.items():
        lab = load_lab(name)
        settings = lab.settings.model_validate(tab.settings)
        if missing := settings.sources() - {*sources.BUILT_IN, *tables}:
            raise InputError(_("its table “{name}” is missing.").format(name=missing.pop()))
        tabs[name] = Tab(settings, tab.example if tab.example in lab.examples else next(iter(lab.examples)), tab.at)
    return Workspace(stored.current, tabs, tables)


def _restored_table(name: str, stored: _StoredTable) -> Table:
    def unpacked(text: str) -> Any:
        checkpoint()
        return np.frombuffer(base64.b64decode(text, validate=True), "<f8").astype(float)

    lines = unpacked(stored.lines)
    columns = tuple(Column(**(vars(one) | {"values": unpacked(one.values)})) for one in stored.columns)
    is_whole = (
        name not in sources.BUILT_IN
        and len(lines) > 0
        and (np.abs(lines) < 2**31).all()
        and all(len(column.values) == len(lines) and _has_its_labels(column) for column in columns)
        and all(kind in NOTES for kind, _detail in stored.notes)
    )
    if not is_whole:
        raise InputError(_("its table “{name}” is damaged.").format(name=name))
    return Table(columns, tuple(Note(*note) for note in stored.notes), lines.astype(np.intp), stored.roles)


def _has_its_labels(column: Column) -> bool:
    return not column.labels or np.array_equal(column.levels, np.arange(len(column.labels)))
