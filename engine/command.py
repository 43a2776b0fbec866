"""`fitlens run`: flags made from a lab's Settings, and its Result as text or JSON."""

import argparse
import json
import math
import os
from pathlib import Path
from typing import Any

from engine.controls import Choice, Toggle
from engine.data import sources
from engine.errors import InputError
from engine.export.numbers import save_numbers
from engine.export.script import write_script
from engine.files import write_bytes
from engine.labs import load_lab
from engine.reading.options import Reading
from engine.result import Lab, Readout, Result, Undefined
from engine.settings import Fields, merged
from engine.text import _, listed, plain
from engine.workspace import Tab, Workspace, read_workspace, save_workspace


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def add_flags(parser: argparse.ArgumentParser, lab: Lab) -> None:
    start = parser.add_mutually_exclusive_group()
    names = listed(lab.examples, 99)
    start.add_argument("--example", metavar="NAME", help=_("Start from: {names}.").format(names=names))
    start.add_argument("--workspace", type=Path, metavar="FILE", help=_("Start from this tab of a workspace."))
    out = parser.add_argument_group(_("output"))
    out.add_argument("--json", action="store_true", help=_("Print one JSON object."))
    out.add_argument("--csv", type=Path, metavar="OUT", help=_("Save the numbers as CSV."))
    out.add_argument("--script", type=Path, metavar="OUT", help=_("Save a Python script that gives the same numbers."))
    out.add_argument("--save", type=Path, metavar="OUT", help=_("Save a workspace that opens on this tab."))
    out.add_argument("--figure", type=Path, metavar="OUT", help=_("Save a picture: .png, .jpg, .pdf, .svg or .gif."))
    out.add_argument("--panel", metavar="NAME", help=_("Picture one panel, and not the whole tab."))
    out.add_argument("--size", metavar="WxH", help=_("The picture’s size in pixels."))
    out.add_argument("--theme", choices=("light", "dark"), default="light", help=_("The figure’s theme."))
    out.add_argument("--at", type=int, metavar="N", help=_("The figure’s place in the playback, from 0."))
    _add_fields(parser, _("settings"), lab.settings)
    if "data" in lab.settings.controls():
        _add_fields(parser, _("reading a table"), Reading)


def _add_fields(parser: argparse.ArgumentParser, title: str, fields: type[Fields]) -> None:
    group = parser.add_argument_group(title)
    for name in fields.editable():
        control = fields.controls()[name]
        text = _(control.help).replace("%", "%%")
        if isinstance(control, Toggle):
            group.add_argument(flag(name), nargs="?", const="on", metavar="on|off", help=text)
            group.add_argument(flag(f"no_{name}"), dest=name, action="store_const", const="off")
        else:
            options = f" ({listed(control.options, 99)})" if isinstance(control, Choice) else ""
            group.add_argument(flag(name), metavar="X", help=text + options)


def _given(fields: type[Fields], flags: argparse.Namespace) -> dict[str, Any]:
    texts = {name: getattr(flags, name, None) for name in fields.controls()}
    return {name: fields.controls()[name].parse(text) for name, text in texts.items() if text is not None}


def given_settings(lab: Lab, flags: argparse.Namespace) -> dict[str, Any]:
    """Opens the table that `--data` names, if it is a file."""
    given, reading = _given(lab.settings, flags), _given(Reading, flags)
    if "data" in given and given["data"] not in sources.BUILT_IN:
        path = Path(flags.data).expanduser()
        if not path.suffix and not os.access(path, os.F_OK):
            message = _("“{name}” is neither a file nor built-in data ({names}).")
            raise InputError(message.format(name=flags.data, names=listed(sources.BUILT_IN, 99)))
        given["data"] = open_table(path, reading)
    elif reading:
        raise InputError(_("{flags} can be used only with --data FILE.").format(flags=listed(map(flag, reading))))
    return given


def open_table(path: Path, reading: dict[str, Any]) -> str:
    # Their libraries would slow every start.
    from engine.reading.file import File
    from engine.reading.reader import Reader

    return sources.offer(path.name, Reader(File.at(path), Reading().replace(**reading)).read())


def starting_point(name: str, flags: argparse.Namespace) -> Tab:
    lab = load_lab(name)
    if flags.workspace:
        workspace = read_workspace(flags.workspace)
        sources.opened.update(workspace.tables)
        return workspace.tabs.get(name) or Tab.opening(name)
    if flags.example is not None and flags.example not in lab.examples:
        message = _("There is no example “{name}”. The examples are: {names}.")
        raise InputError(message.format(name=flags.example, names=listed(lab.examples, 99)))
    return Tab(lab.example(flags.example) if flags.example else lab.settings(), flags.example or "")


def write_files(name: str, result: Result, flags: argparse.Namespace) -> None:
    if flags.csv:
        save_numbers(result, flags.csv)
    if flags.script:
        write_bytes(flags.script, write_script(name, result).encode())
    if flags.save:
        others = read_workspace(flags.workspace).tabs if flags.workspace else {}
        tabs = others | {name: Tab(result.settings, flags.example or "")}
        save_workspace(Workspace(name, tabs, dict(sources.opened)), flags.save)


def report(result: Result, given: dict[str, Any], at: float) -> dict[str, Any]:
    """Settings with the values in use, readouts, and notes that begin with the takeaway."""
    settings = result.settings
    offers = merged(settings.offers(), result.offers())
    unused = settings.unused() | {name for name, offer in offers.items() if offer.is_unused}
    values = settings.model_dump(mode="json")
    values |= {name: offer.value for name, offer in offers.items() if offer.value is not None}
    notes = [result.takeaway(at), *result.notes()]
    if idle := [flag(name) for name in given if name in unused]:
        notes.append(_("With these settings, {flags} had no effect.").format(flags=listed(idle)))
    readouts = {name: _plain_value(name, value, notes) for name, value in result.readouts().items()}
    shown = {name: value for name, value in values.items() if name not in unused}
    return {"settings": shown, "readouts": readouts, "notes": list(dict.fromkeys(notes))}


def _plain_value(name: str, value: Readout, notes: list[str]) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        value = Undefined(_("It is too large for floating point."))
    if isinstance(value, Undefined):
        notes.append(_("{name} is undefined: {reason}").format(name=name, reason=value.reason))
        return None
    return [_plain_value(name, part, notes) for part in value] if isinstance(value, list) else value


def as_json(found: dict[str, Any]) -> str:
    return json.dumps(found, indent=2, allow_nan=False)


def as_text(found: dict[str, Any]) -> str:
    takeaway, *notes = found["notes"]
    width = max(map(len, found["readouts"]))
    lines = [f"{name:<{width}}  {_readable(value)}" for name, value in found["readouts"].items()]
    return "\n".join([takeaway, "", *lines, "", *notes])


def _readable(value: Any) -> str:
    if isinstance(value, list):
        return listed((f"[{_readable(part)}]" if isinstance(part, list) else _readable(part) for part in value), 30)
    return _("undefined") if value is None else value if isinstance(value, str) else plain(value, 10)
