"""Playback, the event loop under long jobs, switching tabs, and a million scores."""

import time
from itertools import pairwise

import numpy as np
from bench import FRAME, bench_window, invented_table, report, rng

from engine.data import sources
from engine.descent.runner import roster
from engine.labs import TITLES, load_lab
from gui.tasks import Task

TEN = roster("batch,batch:0.0005,momentum,nesterov,adagrad,rmsprop,adadelta,adam,adamw,adam:0.01")
TEN_RUNNERS = {"surface": "rosenbrock", "runners": TEN, "steps": 5000}
SWARM = {"noise": True, "particles": 10_000, "runners": roster("batch")}
LONG_JOBS = {
    "20,000 epochs of SGD": ("race", {"data": "zigzag", "runners": roster("sgd"), "epochs": 20_000}),
    "tuning rates": ("race", {"tune": True, "epochs": 40}),
    "a swarm of 10,000": ("saddle", SWARM | {"steps": 2000}),
    "trees on 1,000 rows": ("bias-variance", {"model": "tree", "rows": 1000, "random_x": True}),
    "leave-one-out k-NN": ("cv", {"scheme": "loo", "model": "knn"}),
    "an SVM": ("classification", {"data": "tenfold", "model": "svm"}),
    **{f"{name} on 10 million cells": (name, {"data": "largest"}) for name in TITLES if name != "saddle"},
}


def settings_of(name, changes):
    lab = load_lab(name)
    return lab.example(next(iter(lab.examples))).replace(**changes).replace(seed=int(rng.integers(10**6)))


def play(window, seconds=1.2):
    """The milliseconds that each frame's work takes, and the frames a second."""
    page, frames, painted = window.page, [], []
    bar = page.playback
    # Fast enough for a new step in every frame.
    bar.speed.setItemData(bar.speed.currentIndex(), str(max(1, 70 * bar.timeline.seconds / bar.timeline.end)))
    shown = page.presented if bar.timeline.edit_for else bar.moved
    link = shown.connect(lambda: frames.append(len(window.paints)))
    ended = time.perf_counter() + seconds
    while time.perf_counter() < ended:
        frames.clear()
        bar.seek(0)
        bar.play()
        while bar.is_playing and time.perf_counter() < ended:
            window.pause(50)
        bar.pause()
        done = [window.paints[place] for place in dict.fromkeys(frames) if place < len(window.paints)][1:]
        painted += [(end - start, end - last) for (_start, last), (start, end) in pairwise(done)]
    shown.disconnect(link)
    bar.speed.setItemData(bar.speed.currentIndex(), "1")
    costs, gaps = np.array(painted).T
    return 1000 * costs, round(len(gaps) / gaps.sum(), 1)


def keep_busy():
    while True:
        load_lab("race").finish(settings_of("race", {"epochs": 1000}))


def measure_playback(window, ratio):
    scenes = [
        (f"{name}, {view}", name, {"show": view})
        for name in TITLES
        for view in load_lab(name).settings.controls()["show"].options
    ]
    for scene, name, changes in [*scenes, ("10,000 particles", "saddle", SWARM), ("ten runners", "race", TEN_RUNNERS)]:
        window.set_scene(name, settings_of(name, changes))
        costs, rate = play(window)
        report(f"playback: {scene}", costs, round(FRAME, 1), ratio=ratio, frames_per_second=rate)
    worker = Task(keep_busy, print)
    costs, rate = play(window, 8)
    worker.cancel()
    worker.wait()
    for target, judged in [(5, "median"), (12, "p99")] if ratio == 1 else [(16.7, "p99")]:
        report("race frame, ten trails, worker busy", costs, target, judged, ratio=ratio, frames_per_second=rate)


def measure_million(window, ratio):
    times = []
    for _turn in range(8):
        window.set_scene("classification", settings_of("classification", {}))
        started = time.perf_counter()
        window.page.edits.set({"cases": 1_000_000})
        window.until_painted(lambda: window.page.is_finished)
        times.append(1000 * (time.perf_counter() - started))
    report("a million scores to ROC on screen", times, 150, "median", ratio=ratio)


def measure_switches(window, ratio):
    times = []
    for name in [*TITLES] * 3:
        started = time.perf_counter()
        window.show_tab(name)
        window.until_painted(lambda: True)
        times.append(1000 * (time.perf_counter() - started))
    report("switch to a tab that is built", times, ratio=ratio)


def measure_gaps(window, ratio):
    sources.opened.update(tenfold=invented_table(4900, 2), largest=invented_table(322_000, 29))
    for job, (name, changes) in LONG_JOBS.items():
        window.set_scene(name, settings_of(name, {}))
        with window.gaps() as gaps:
            started = time.perf_counter()
            window.page.edits.replace_all(settings_of(name, changes))
            window.settle()
        assert not window.page.error, window.page.error
        complete = round(1000 * (time.perf_counter() - started))
        for target, judged in (16, "p99"), (50, "worst"):
            report(f"event-loop gap: {job}", gaps, target, judged, ratio=ratio, complete=complete)


if __name__ == "__main__":
    with bench_window() as bench:
        for measure in measure_playback, measure_million, measure_switches, measure_gaps:
            measure(bench, bench.devicePixelRatio())
