"""A lab's thread: one job running, at most one waiting, and a slot that holds the latest report."""

import logging
import threading
import time
from dataclasses import dataclass

from PySide6.QtCore import QThread, Signal

from engine.errors import Cancelled, InputError, is_unwanted
from engine.result import Lab, Result
from engine.settings import Offer, Settings, merged
from gui.faults import fault
from gui.turns import give_way

# A job that is superseded may still deliver its first Result within this time, so that drags keep moving.
GRACE = 0.2
BETWEEN_REPORTS = 0.05
# While a Result is being drawn the worker keeps off the interpreter, but never for longer than this.
COURTESY = 0.03


@dataclass(frozen=True)
class Report:
    ticket: int
    settings: Settings
    offers: dict[str, Offer]
    result: Result | None = None
    error: str = ""

    @property
    def is_final(self) -> bool:
        return self.result is None or self.result.progress == 1


class Jobs(QThread):
    reported = Signal()

    def __init__(self, lab: Lab) -> None:
        super().__init__()
        self._lab = lab
        self._state = threading.Condition()
        self._waiting: Settings | None = None
        self._latest: Report | None = None
        self._is_drawn = True
        # Counts requests. Jobs with a ticket up to `_cancelled` may report nothing more.
        self.ticket = self._cancelled = 0

    def submit(self, settings: Settings) -> None:
        with self._state:
            self.ticket += 1
            self._waiting = settings
            self._state.notify()
        if not self.isRunning():
            self.start()

    def cancel(self) -> None:
        with self._state:
            self._cancelled, self._waiting, self._latest = self.ticket, None, None

    def close(self) -> None:
        self.requestInterruption()
        self.cancel()
        self.mark_drawn()

    def take(self) -> Report | None:
        with self._state:
            report, self._latest = self._latest, None
        return report

    def mark_drawn(self) -> None:
        with self._state:
            self._is_drawn = True
            self._state.notify()

    def run(self) -> None:
        while True:
            with self._state:
                self._state.wait_for(lambda: self._waiting is not None or self.isInterruptionRequested())
                ticket, settings, self._waiting = self.ticket, self._waiting, None
            if settings is None:
                return
            self._work(ticket, settings)

    def _work(self, ticket: int, settings: Settings) -> None:
        started, next_report, offers = time.perf_counter(), 0.0, {}

        def is_over() -> bool:
            if next_report:  # Until its first Result, the next frame is waiting for this job.
                give_way()
            had_its_turn = next_report > 0 or time.perf_counter() > started + GRACE
            return ticket <= self._cancelled or (ticket < self.ticket and had_its_turn)

        is_unwanted.set(is_over)
        try:
            offers = settings.offers()
            for result in self._lab.run(settings):
                if result.progress == 1 or time.perf_counter() >= next_report:
                    result.warm_up()
                    self._report(Report(ticket, settings, merged(offers, result.offers()), result))
                    next_report = time.perf_counter() + BETWEEN_REPORTS
                if is_over():
                    return
        except Cancelled:
            pass
        except InputError as error:
            self._report(Report(ticket, settings, offers, error=str(error)))
        except Exception as error:
            logging.getLogger("fitlens").exception("The lab failed on %r", settings)
            self._report(Report(ticket, settings, offers, error=fault(error)))

    def _report(self, report: Report) -> None:
        with self._state:
            if report.ticket <= self._cancelled:
                return
            was_empty, self._latest, self._is_drawn = self._latest is None, report, False
            if was_empty:
                self.reported.emit()
            if not report.is_final:
                self._state.wait_for(lambda: self._is_drawn, COURTESY)
