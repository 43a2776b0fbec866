"""Reads the command line and hands over. Imports wait until they are needed, so that `--help` is quick."""

import argparse
import io
import re
import sys
from pathlib import Path
from typing import NoReturn

from engine.errors import InputError
from engine.labs import TITLES, load_lab
from engine.text import _


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(_("{problem} (see “{command} --help”)").format(problem=message, command=self.prog))


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        return run_lab(arguments[1:]) if arguments[:1] == ["run"] else open_window(arguments)
    except InputError as error:
        print(f"fitlens: {error}", file=sys.stderr)
        return 2


def open_window(arguments: list[str]) -> int:
    parser = Parser(
        "fitlens",
        usage="fitlens [FILE]\n       fitlens run LAB [settings] [--example NAME] [--json] [--figure OUT.png]",
        description=_("Explore the fundamentals of machine learning by dragging things."),
        epilog=_("The labs are {labs}. “fitlens run LAB --help” lists a lab’s settings.").format(
            labs=", ".join(TITLES)
        ),
    )
    parser.add_argument("file", nargs="?", metavar="FILE", help=_("a table to open"))
    parser.add_argument("--data", metavar="FILE", help=_("the same, or the name of built-in data"))
    flags = parser.parse_args(arguments)

    from gui.platform import start_qt

    app = start_qt(needs_display=True)
    from gui.app import run_window

    return run_window(app, flags.data or flags.file)


def run_lab(arguments: list[str]) -> int:
    chooser = Parser("fitlens run", description=_("Run a lab with no window. Add --help after LAB for its settings."))
    chooser.add_argument("lab", choices=TITLES, metavar="LAB", help=", ".join(TITLES))
    name = chooser.parse_args(arguments[:1]).lab

    from engine import command
    from engine.libraries import use_one_core

    lab = load_lab(name)
    parser = Parser(f"fitlens run {name}", usage="%(prog)s [options]", description=_(TITLES[name]), allow_abbrev=False)
    parser.add_argument("--json", action="store_true", help=_("Print one JSON object."))
    parser.add_argument("--figure", type=Path, metavar="OUT.png", help=_("Save the tab’s picture."))
    parser.add_argument("--theme", choices=("light", "dark"), default="light", help=_("The figure’s theme."))
    parser.add_argument("--at", type=int, metavar="N", help=_("The figure’s place in the playback, from 0."))
    command.add_flags(parser, lab)
    flags = parser.parse_args(_joined(arguments[1:]))
    given = command.given_settings(lab, flags)
    use_one_core()
    result = lab.finish(command.settings_from(lab, flags.example, given))
    timeline = result.timeline()
    rest = timeline.place if timeline.edit_for else 0 if timeline.opening == "start" else timeline.end
    if flags.figure:
        from gui.platform import start_qt

        start_qt(needs_display=False)
        from gui import theme
        from gui.plots.panel import Frame
        from gui.stage import save_figure

        theme.apply(flags.theme)
        at = rest if flags.at is None else min(max(flags.at, 0), timeline.end)
        save_figure(name, Frame(result, result.settings, at, is_playing=False), flags.figure)
    found = command.report(result, given, rest)
    print(command.as_json(found) if flags.json else command.as_text(found))
    return 0


def _joined(arguments: list[str]) -> list[str]:
    """Ties values such as `-1,2` and `-x^2` to their flags, or argparse would take them for flags too."""
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-(?!-|h$)", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return joined


if __name__ == "__main__":
    sys.exit(main())
