"""A playback as a GIF."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image

from engine.errors import InputError, checkpoint
from engine.files import replacing
from engine.labs import load_lab
from engine.result import Result, Timeline
from engine.text import _
from gui.export.figure import Figure
from gui.plots.canvas import Canvas
from gui.plots.desk import Frame

MOST_FRAMES = 80
MOST_PIXELS = 1920 * 1200
LONGEST_SECONDS = 8
LAST_FRAME_MS = 1500


def places(timeline: Timeline) -> list[float]:
    evenly = np.linspace(0, timeline.end, MOST_FRAMES)
    return list(np.unique(evenly if timeline.smooth else evenly.round()).tolist())


def moment(tab: str, result: Result, at: float) -> Frame[Any]:
    """Where the playback sweeps a setting, this runs the lab."""
    if sweep := result.timeline().edit_for:
        result = load_lab(tab).finish(result.settings.replace(**sweep(at)))
    return Frame(result, result.settings, at, is_playing=True)


def moments(tab: str, result: Result) -> Iterator[Frame[Any]]:
    return (moment(tab, result, at) for at in places(result.timeline()))


class Animation:
    def __init__(self, figure: Figure, result: Result) -> None:
        if figure.size.width() * figure.size.height() > MOST_PIXELS:
            raise InputError(_("An animation can be 1920 by 1200 pixels at most."))
        self._figure, self._seconds = figure, min(result.timeline().seconds, LONGEST_SECONDS)
        self._frames: list[Image.Image] = []

    def add(self, frame: Frame[Any]) -> None:
        drawn = self._figure.image(frame, Canvas)
        self._frames.append(Image.frombytes("RGB", (drawn.width(), drawn.height()), drawn.constBits(), "raw", "BGRX"))

    def save(self, path: Path) -> None:
        """Needs no Qt, so it can run in a thread."""
        frames, count = self._frames, len(self._frames)
        # One palette for all, so that what stands still does not flicker and is stored once.
        samples = Image.fromarray(np.vstack([np.asarray(frames[place])[::2, ::2] for place in (0, count // 2, -1)]))
        # The commonest colours keep the surface smooth, and the most unlike ones keep the marks true.
        methods = (Image.Quantize.MEDIANCUT, 130), (Image.Quantize.MAXCOVERAGE, 120)
        palette = Image.new("P", (1, 1))
        palette.putpalette(
            [part for method, size in methods for part in samples.quantize(size, method).getpalette() or []]
        )

        def reduced() -> Iterator[Image.Image]:
            for place in range(count):
                checkpoint(place / count)
                yield frames.pop(0).quantize(palette=palette, dither=Image.Dither.NONE)

        durations = [max(20, round(1000 * self._seconds / count))] * (count - 1) + [LAST_FRAME_MS]
        pictures = reduced()
        with replacing(path) as file:
            next(pictures).save(file, "GIF", save_all=True, append_images=pictures, duration=durations, loop=0)
