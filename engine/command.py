"""`fitlens run`: flags made from a lab's Settings, and the files that they name."""

import argparse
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
from engine.report import flag
from engine.result import Lab, Result
from engine.settings import Fields
from engine.text import _, listed
from engine.workspace import Tab, Workspace, read_workspace, save_workspace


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
