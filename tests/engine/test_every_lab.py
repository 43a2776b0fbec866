"""Checks that hold for every member of the registry."""

import contextlib
import json
import os
import random
import subprocess
import sys

import pytest

from engine.errors import InputError
from engine.labs import TITLES, load_lab
from engine.report import as_json, report
from tests.helpers import EXAMPLES, VIEWS, at_extremes, degenerate_tables, extremes, finish, some_results

ROUNDS = SEED = int(os.environ.get("FITLENS_FUZZ", "40"))


def printed(result):
    return as_json(report(result, {}, result.timeline().end))


def check_words(result):
    timeline = result.timeline()
    for at in 0, timeline.end // 2, timeline.end:
        words = f"{result.takeaway(at)} {timeline.caption(at)}".lower().replace(".", " ").replace(",", " ").split()
        assert words
        assert not {"nan", "inf", "none"} & set(words) or result.settings.model_dump().get("method") == "none"
    if result.progress == 1:
        assert json.loads(printed(result))["readouts"]


def test_the_same_seed_gives_the_same_result_in_a_fresh_process():
    script = (
        "from tests.engine.test_every_lab import *; from engine.libraries import use_one_core; use_one_core();"
        "print(json.dumps([printed(finish(*one)) for one in reversed(EXAMPLES)]))"
    )
    elsewhere = json.loads(subprocess.run([sys.executable, "-c", script], capture_output=True, check=True).stdout)
    assert [printed(finish(*one)) for one in EXAMPLES] == elsewhere[::-1]


@pytest.mark.parametrize("name", TITLES)
def test_a_new_seed_gives_a_new_result(name):
    example = {"saddle": "noise", "cv": "holdout"}.get(name)
    assert finish(name, example, seed=1).readouts() != finish(name, example, seed=2).readouts()


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_progress_rises_and_ends_at_one(name, example):
    lab = load_lab(name)
    results = list(lab.run(lab.example(example).replace(seed=77)))
    shares = [result.progress for result in results]
    assert shares.index(1) == len(shares) - 1
    for result in results[0], results[-1]:
        check_words(result)


@pytest.mark.parametrize(("name", "example"), EXAMPLES)
def test_settings_survive_their_saved_form(name, example):
    settings = load_lab(name).example(example)
    assert type(settings).model_validate_json(settings.model_dump_json()) == settings


@pytest.mark.parametrize(("name", "view"), VIEWS)
def test_every_field_s_extremes_give_a_result_or_a_refusal(name, view):
    lab = load_lab(name)
    runs = [some_results(lab, settings) for settings in at_extremes(lab.settings().replace(show=view))]
    for results in filter(None, runs):
        check_words(results[-1])
    assert sum(map(bool, runs)) > len(runs) / 2


@pytest.mark.parametrize(("name", "view"), [(name, view) for name, view in VIEWS if name != "saddle"])
def test_degenerate_data_give_a_result_or_a_refusal(tmp_path, name, view):
    lab = load_lab(name)
    base = lab.settings().replace(show=view)
    runs = [
        some_results(lab, base.replace(data=path).replace(**changes))
        for path in degenerate_tables(tmp_path)
        for changes in ({}, {"test_share": 0.0, "standardize": False})
    ]
    for results in filter(None, runs):
        check_words(results[-1])
    assert any(runs)


@pytest.mark.parametrize("name", TITLES)
def test_random_combinations_of_settings_give_a_result_or_a_refusal(tmp_path, name):
    lab, rng = load_lab(name), random.Random(f"{name} {SEED}")
    tables, controls, runs = degenerate_tables(tmp_path), lab.settings.controls(), []
    for _round in range(ROUNDS):
        settings = lab.example(rng.choice(list(lab.examples)))
        for field in rng.sample(lab.settings.editable(), 5):
            if values := extremes(controls[field]) + tables * (field == "data"):
                with contextlib.suppress(InputError):
                    settings = settings.replace(**{field: rng.choice(values)})
        runs.append(some_results(lab, settings, most=3))
        if runs[-1]:
            check_words(runs[-1][-1])
    assert any(runs)


def test_lasso_with_no_held_out_rows():
    found = finish("regression", alpha=1.0, degree=3, test_share=0.0).readouts()
    assert 0 < found["train_r2"] < 1
