import json
import os
import shlex
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# By default the offscreen platform has a screen of 800 by 800.
os.environ["QT_QPA_PLATFORM"] = "offscreen:configfile=" + os.path.relpath(Path(__file__).with_name("screen.json"))

from engine.data import sources
from engine.libraries import use_one_core
from engine.text import use_language
from main import main

use_one_core()
settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def afresh():
    """No test sees the tables or the language of another."""
    yield
    sources.opened.clear()
    use_language("en")


@pytest.fixture
def report(capsys):
    """Runs `fitlens run ... --json` and returns the object."""

    def run(command, *more):
        status = main(["run", *shlex.split(command), *map(str, more), "--json"])
        printed = capsys.readouterr()
        assert status == 0, printed.err
        return json.loads(printed.out)

    return run


@pytest.fixture
def readouts(report):
    return lambda *command: report(*command)["readouts"]


@pytest.fixture
def refusal(capsys):
    """Runs a command that must be refused, and returns the message."""

    def run(command, *more):
        status = main(["run", *shlex.split(command), *map(str, more)])
        printed = capsys.readouterr()
        assert (status, printed.out) == (2, "")
        return printed.err

    return run
