"""Reads the command line and hands over. Imports wait until they are needed, so that `--help` is quick."""

import argparse
import io
import re
import sys
from pathlib import Path
from typing import NoReturn

from engine.errors import InputError
from engine.labs import TITLES, load_lab
from engine.text import LANGUAGES, _, use_language

USAGE = """fitlens [FILE] [--language en|zh]
       fitlens run LAB [settings] [--example NAME] [--json] [--figure OUT] [--csv OUT] [--script OUT]
       fitlens lessons [FILE] [--check]"""


class Parser(argparse.ArgumentParser):
    def __init__(self, command: str, description: str | None = None, usage: str | None = None) -> None:
        super().__init__(command, usage, description, allow_abbrev=False, add_help=description is not None)
        self.add_argument("--language", type=str.lower, choices=LANGUAGES, help=_("English or Simplified Chinese."))

    def error(self, message: str) -> NoReturn:
        raise InputError(_("{problem} (see “{command} --help”)").format(problem=message, command=self.prog))


def main(arguments: list[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        early, arguments = Parser("fitlens").parse_known_args(_joined(sys.argv[1:] if arguments is None else arguments))
        use_language(early.language or "en")
        match arguments:
            case ["run", *rest]:
                return run_lab(rest)
            case ["lessons", *rest]:
                return run_lessons(rest)
        return open_window(arguments, early.language)
    except InputError as error:
        print(f"fitlens: {error}", file=sys.stderr)
        return 2
    except BrokenPipeError:
        return 1  # The reader, such as `head`, has had enough.


def open_window(arguments: list[str], language: str | None) -> int:
    parser = Parser("fitlens", _("Explore the fundamentals of machine learning by dragging things."), USAGE)
    message = _("The labs are {labs}. “fitlens run LAB --help” lists a lab’s settings.")
    parser.epilog = message.format(labs=", ".join(TITLES))
    parser.add_argument("file", nargs="?", metavar="FILE", help=_("A workspace, a lesson or a table to open."))
    parser.add_argument("--data", metavar="FILE", help=_("A table, or the name of built-in data."))
    flags = parser.parse_args(arguments)

    from gui.platform import start_qt

    app = start_qt(needs_display=True)
    from gui.app import run_window

    return run_window(app, list(filter(None, [flags.data, flags.file])), language)


def run_lab(arguments: list[str]) -> int:
    chooser = Parser("fitlens run", _("Run a lab with no window. Add --help after LAB for its settings."))
    chooser.add_argument("lab", choices=TITLES, metavar="LAB", help=", ".join(TITLES))
    name = chooser.parse_args(arguments[:1]).lab

    from engine import command
    from engine.libraries import use_one_core
    from engine.report import as_json, as_text, report

    lab = load_lab(name)
    parser = Parser(f"fitlens run {name}", _(TITLES[name]), "%(prog)s [options]")
    command.add_flags(parser, lab)
    flags = parser.parse_args(arguments[1:])
    use_one_core()
    start = command.starting_point(name, flags)
    given = command.given_settings(lab, flags)
    result = lab.finish(start.settings.replace(**given))
    timeline = result.timeline()
    if flags.figure:
        from gui.platform import start_qt

        start_qt(needs_display=False)
        from gui.export.figure import save_from_flags

        at = next(place for place in (flags.at, start.at, timeline.rest) if place is not None)
        save_from_flags(name, result, timeline.rest if timeline.edit_for else min(max(at, 0), timeline.end), flags)
    command.write_files(name, result, flags)
    found = report(result, given, timeline.rest)
    print(as_json(found) if flags.json else as_text(found))
    return 0


def run_lessons(arguments: list[str]) -> int:
    parser = Parser("fitlens lessons", _("List the lessons, or check that all their claims hold."))
    parser.add_argument("file", nargs="?", type=Path, metavar="FILE", help=_("A lesson of your own."))
    parser.add_argument("--check", action="store_true", help=_("Run every step, and exit with 1 if a claim is false."))
    parser.add_argument(
        "--data", type=Path, action="append", default=[], metavar="FILE", help=_("A table that it uses.")
    )
    flags = parser.parse_args(arguments)

    from engine import command
    from engine.lessons.check import problems
    from engine.lessons.lesson import built_in, read_lesson, said
    from engine.libraries import use_one_core

    use_one_core()
    for table in flags.data:
        command.open_table(table, {})
    status = 0
    for path in [flags.file] if flags.file else built_in().values():
        lesson = read_lesson(path)
        lines = [f"{number}. {said(step.title)}" for number, step in enumerate(lesson.step, 1)]
        if flags.check:
            from gui.platform import start_qt

            start_qt(needs_display=False)
            from gui.plots.view import panel_names

            found = list(problems(lesson, panel_names))
            lines, status = found or [_("All claims hold.")], status or int(bool(found))
        print(said(lesson.title), *lines, sep="\n  ")
    return status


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
