"""Lines that grow along the playback. Each frame draws only what is new."""

from collections.abc import Callable

from engine.arrays import Floats
from engine.descent.track import Track
from gui import theme
from gui.plots.canvas import Canvas, Sheet

# A trail with more points than this is drawn thin, and under the others.
MOST_THICK = 1500


def is_thin(track: Track) -> bool:
    return track.course.total > MOST_THICK and track.course.is_noisy


class Trails:
    def __init__(self, dots_up_to: int = 0) -> None:
        """Runs of at most `dots_up_to` updates get a dot for each."""
        self._dots_up_to = dots_up_to
        self._sheets = {True: Sheet(), False: Sheet()}
        self._drawn: dict[object, int] = {}

    def paint(
        self,
        canvas: Canvas,
        key: object,
        tracks: tuple[Track, ...],
        at: float,
        pixels: Callable[[Track, slice], tuple[Floats, Floats]],
        dots: Callable[[Track, slice], tuple[Floats, Floats]] | None = None,
    ) -> None:
        # A course outlives the Results that stream its track, so it names the trail.
        self._drawn = {track.course: self._drawn.get(track.course, 0) for track in tracks}
        for thin, sheet in self._sheets.items():
            counts = {track: track.count_at(at) for track in tracks if is_thin(track) == thin}

            def draw(onto: Canvas, since: float | None, counts: dict[Track, int] = counts) -> None:
                for track, count in counts.items():
                    part = slice(0 if since is None else max(self._drawn[track.course] - 1, 0), count)
                    self._drawn[track.course] = count
                    if count - part.start > 1:
                        colour = onto.look.nth(track.course.badge.slot)
                        onto.line(
                            *pixels(track, part), *((theme.tint(colour, 0.6), 1) if is_thin(track) else (colour, 2.2))
                        )
                        if dots and track.course.total <= self._dots_up_to:
                            onto.dots(*dots(track, part), colour, 7, edge=onto.look.card)

            if counts:
                sheet.grow(canvas, (key, [track.course for track in counts]), sum(counts.values()), draw)
