"""Background work. Workers get plain values and a progress callback, never a Qt object; the main thread polls them."""

import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from functools import partial
from typing import Any
from weakref import WeakSet

from PySide6.QtCore import QObject, QTimer, Signal

from cutline.errors import CutlineError, refusing_lack_of_memory
from cutline.progress import Cancelled, Progress, unwatched
from cutline.reading.memory import give_back
from cutline.work import Piece, Work, at_once

POLL_MS = 15
AT_ONCE = 2  # one fewer during a drag
SETTLE_SECONDS = 0.15
LONGEST_HOLD_SECONDS = 0.1  # a held worker may have a lock that the window needs
LARGE_WORK_SECONDS = 0.5
REMEMBERED_PIECES, REMEMBERED_BYTES = 3000, 300 * 2**20

# More threads than run at once: a cancelled job may be stuck in a library for a while.
workers = ThreadPoolExecutor(8, thread_name_prefix="cutline")
_may_go_on = threading.Event()
_may_go_on.set()
_jobs = WeakSet["Job"]()


def under_way() -> list[Future[Any]]:
    """Also the jobs that were cancelled, and have yet to notice."""
    return [job.future for job in _jobs if job.future.running()]


@contextmanager
def holding_workers() -> Iterator[None]:
    """They wait at their next report of progress, as building widgets beside them takes half as long again."""
    _may_go_on.clear()
    try:
        yield
    finally:
        _may_go_on.set()


class Job:
    def __init__(self, task: Callable[[Progress], Any]) -> None:
        self.fraction = 0.0
        self._started = time.monotonic()
        self._cancelled = False
        self.future: Future[Any] = workers.submit(self._run, task)
        _jobs.add(self)

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    def _run(self, task: Callable[[Progress], Any]) -> Any:
        try:
            return task(self._report)
        except Cancelled:  # nobody asks for its result, and a traceback would keep its arrays
            return None
        finally:
            if self.seconds > LARGE_WORK_SECONDS:
                give_back()

    def _report(self, fraction: float) -> None:
        _may_go_on.wait(LONGEST_HOLD_SECONDS)
        if self._cancelled:
            raise Cancelled
        self.fraction = fraction

    def cancel(self) -> None:
        self._cancelled = True

    def result(self) -> Any:
        with refusing_lack_of_memory():
            return self.future.result()


class Errand(QObject):
    """One thing that the user waits for, such as opening a file. Starting another cancels it."""

    changed = Signal()
    failed = Signal(object)  # a CutlineError

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.job: Job | None = None
        self.title = ""
        self._then: Callable[[Any], None] | None = None
        self._refused: Callable[[CutlineError], None] | None = None
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    def start(
        self,
        title: str,
        task: Callable[[Progress], Any],
        then: Callable[[Any], None],
        refused: Callable[[CutlineError], None] | None = None,
    ) -> None:
        if self.job:
            self.job.cancel()
        self.title, self.job, self._then, self._refused = title, Job(task), then, refused
        self._timer.start()
        self.changed.emit()

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()
            self._stop()

    def _stop(self) -> None:
        self.job = self._then = self._refused = None
        self._timer.stop()
        self.changed.emit()

    def _poll(self) -> None:
        job, then, refused = self.job, self._then, self._refused or self.failed.emit
        if not (job and then and job.future.done()):
            self.changed.emit()
            return
        self._stop()
        try:
            result = job.result()
        except CutlineError as error:
            refused(error)
        else:
            then(result)


class Outputs(QObject):
    """Saving, exporting and copying. They run one after another, while the user works on."""

    changed = Signal()
    said = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.errand = Errand(self)
        self.errand.changed.connect(self._next)
        self._waiting: list[tuple[str, Callable[[Progress], Any], Callable[[Any], None]]] = []

    def start(self, title: str, task: Callable[[Progress], Any], then: Callable[[Any], None]) -> None:
        self._waiting.append((title, task, then))
        self._next()

    def cancel(self) -> None:
        self._waiting.clear()
        self.errand.cancel()

    def say(self, text: str) -> None:
        self.said.emit(text)

    def _next(self) -> None:
        if self._waiting and self.errand.job is None:
            self.errand.start(*self._waiting.pop(0))
        self.changed.emit()


def _run(request: Piece, progress: Progress) -> Any:
    piece, args = request
    return piece(progress, *args)


class BackgroundWork(QObject, Work):
    """Does the pieces that the last drawing asked for and did not get, and cancels those that it no longer asks for."""

    ready = Signal()
    progressed = Signal()

    def __init__(self, parent: QObject, forgetful: bool = False) -> None:
        """`forgetful` keeps only what the last drawing used, for results that are large."""
        QObject.__init__(self, parent)
        Work.__init__(self)
        self.paused = False
        self.gives_way: Callable[[], bool] = lambda: False  # while it does, no piece starts and none is announced
        self.size = 0  # of the data, which limits how many pieces run together
        self._forgetful = forgetful
        self._settling = False
        self._wanted: dict[Piece, float] = {}  # since when
        self._used: dict[Piece, None] = {}
        self._broken: set[Piece] = set()
        self._running: dict[Piece, Job] = {}
        self._finished = 0
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy_seconds(self) -> float | None:
        return time.monotonic() - min(self._wanted.values()) if self._wanted else None

    @property
    def results(self) -> dict[Piece, Any]:
        """What another `Work` can start from."""
        return {request: found for request, found in self.done.items() if not isinstance(found, Exception)}

    @property
    def fraction(self) -> float:
        done = self._finished + sum(job.fraction for job in self._running.values())
        return done / max(self._finished + len(self._wanted), 1)

    @contextmanager
    def drawing(self, settling: bool = False) -> Iterator[None]:
        """While `settling`, as in a drag, a piece starts only once it has been wanted for a moment."""
        self._used, self._settling = {}, settling
        try:
            yield
        finally:
            now = time.monotonic()
            missing = (request for request in self._used if request not in self.done and request not in self._broken)
            self._wanted = {request: self._wanted.get(request, now) for request in missing}
            self._forget()
            self._dispatch(start=False)  # the page is painted first, without workers in its way

    def set_paused(self, paused: bool) -> None:
        self.paused = paused
        self._dispatch()

    def clear(self) -> None:
        self.done.clear()
        self._broken.clear()
        self._wanted, self._used, self.paused = {}, {}, False
        self._dispatch()

    def _fetch(self, request: Piece, quick: bool) -> Any:
        self._used[request] = None
        if quick and request not in self.done:
            self._keep(request, partial(_run, request, unwatched))
        result = self.done.get(request)
        if isinstance(result, CutlineError):
            raise result.with_traceback(None)
        return result

    def _keep(self, request: Piece, result: Callable[[], Any]) -> None:
        try:
            self.done[request] = result()
        except CutlineError as error:
            self.done[request] = error
        except Exception:
            self._broken.add(request)  # report it once, and do not try for ever
            raise

    def _forget(self) -> None:
        too_many = len(self.done) > REMEMBERED_PIECES + len(self._used)
        if self._forgetful or too_many or (not self._settling and self._unused_bytes() > REMEMBERED_BYTES):
            self.done = {request: self.done[request] for request in self._used if request in self.done}

    def _unused_bytes(self) -> int:
        return sum(
            result.nbytes for key, result in self.done.items() if hasattr(result, "nbytes") and key not in self._used
        )

    def _dispatch(self, start: bool = True) -> None:
        for request in [request for request in self._running if self.paused or request not in self._wanted]:
            self._running.pop(request).cancel()
        latest = time.monotonic() - (SETTLE_SECONDS if self._settling else 0)
        waiting = [
            request for request, since in self._wanted.items() if since <= latest and request not in self._running
        ]
        waiting.sort(key=self._wanted.__getitem__, reverse=True)  # what the user did last comes first
        if start and not self.paused:
            room = at_once(self.size, AT_ONCE - 1 if self._settling else AT_ONCE) - len(self._running)
            for request in waiting[: max(room, 0)]:
                self._running[request] = Job(partial(_run, request))
        if self.paused or not self._wanted:
            self._finished = 0
            self._timer.stop()
        elif not self._timer.isActive():
            self._timer.start()
        self.progressed.emit()

    def _poll(self) -> None:
        if self.gives_way():
            return
        # Many pieces take a millisecond. Starting the next at once keeps a long queue from waiting on the timer.
        deadline, any_done = time.monotonic() + 0.01, False
        while finished := [request for request, job in self._running.items() if job.future.done()]:
            for request in finished:
                del self._wanted[request]
                self._finished, any_done = self._finished + 1, True
                self._keep(request, self._running.pop(request).result)
            self._dispatch()
            if self._settling or time.monotonic() > deadline:
                break
            wait([job.future for job in self._running.values()], 0.003, FIRST_COMPLETED)
        self._dispatch()
        if any_done:
            self.ready.emit()
