"""How the slow pieces of an analysis get done.

A piece is a plain function of immutable arguments, and is remembered under the function and those arguments. So a
remembered result can never belong to another request. The command line waits for each piece; the window gets None
at first, and asks again when the piece is ready.
"""

import os
import random
from collections.abc import Callable, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from cutline.progress import Progress, unwatched

Arguments = ParamSpec("Arguments")
Item = TypeVar("Item")
Value = TypeVar("Value")
Piece = tuple[Callable[..., Any], tuple[Hashable, ...]]

QUICK_ROWS = 50_000
WORTH_THREADS, MOST_THREADS, CELLS_AT_ONCE = 5_000, 6, 50_000_000


class Work:
    """Does each piece at once, and then `tidy`."""

    def __init__(
        self,
        progress: Progress = unwatched,
        done: dict[Piece, Any] | None = None,
        tidy: Callable[[], None] = lambda: None,
    ) -> None:
        self._progress, self._tidy = progress, tidy
        self.done: dict[Piece, Any] = dict(done or {})

    def get(
        self, piece: Callable[Concatenate[Progress, Arguments], Value], *args: Arguments.args, **_: Arguments.kwargs
    ) -> Value | None:
        return self._fetch((piece, args), quick=False)  # type: ignore[no-any-return]

    def get_for(
        self,
        rows: int,
        piece: Callable[Concatenate[Progress, Arguments], Value],
        *args: Arguments.args,
        **_: Arguments.kwargs,
    ) -> Value | None:
        """For a piece that makes one pass over the rows, and is not worth putting off when they are few."""
        return self._fetch((piece, args), quick=rows <= QUICK_ROWS)  # type: ignore[no-any-return]

    def now(
        self, piece: Callable[Concatenate[Progress, Arguments], Value], *args: Arguments.args, **_: Arguments.kwargs
    ) -> Value:
        """For a piece that is quick at any size, and too slow to repeat at every drawing."""
        return self._fetch((piece, args), quick=True)  # type: ignore[no-any-return]

    def prepare(self, cases: int, cells: int, ask: Callable[["Work"], object]) -> None:
        """Do the pieces that `ask` will need, several at a time. It must accept None for a piece, as in the window."""
        if cases <= QUICK_ROWS:  # asking twice would cost more than threads save
            return
        while True:
            ask(noting := _Noting(self.done))
            if not noting.missing:
                return
            # Neighbours tend to share a step, and would wait for one another.
            pieces = random.Random(0).sample(list(noting.missing), len(noting.missing))
            done = side_by_side(self._do, pieces, cells)
            self.done.update(zip(pieces, done, strict=True))

    def _do(self, request: Piece) -> Any:
        piece, args = request
        self._progress(0.0)
        found = piece(self._progress, *args)
        self._tidy()
        return found

    def _fetch(self, request: Piece, quick: bool) -> Any:
        self._progress(0.0)  # so that what is made of finished pieces can be cancelled too
        if request not in self.done:
            self.done[request] = self._do(request)
        return self.done[request]


class _Noting(Work):
    def __init__(self, done: dict[Piece, Any]) -> None:
        super().__init__(done=done)
        self.missing: dict[Piece, None] = {}

    def _fetch(self, request: Piece, quick: bool) -> Any:
        if request not in self.done:
            self.missing[request] = None
        return self.done.get(request)


def at_once(cells: int, wanted: int) -> int:
    """How many pieces may run together on data of so many predictions: each needs memory in proportion."""
    return max(1, min(wanted, MOST_THREADS, CELLS_AT_ONCE // max(cells, 1)))


def side_by_side(do: Callable[[Item], Value], items: Sequence[Item], cells: int) -> list[Value]:
    """numpy lets go of the interpreter's lock, so threads use several cores."""
    threads = at_once(cells, min(os.cpu_count() or 1, len(items)))
    if threads == 1 or cells < WORTH_THREADS:
        return [do(item) for item in items]
    found, failures, waiting = dict[int, Value](), dict[int, Exception](), iter(range(len(items)))

    def work_through() -> None:
        """A future for each item would go on after a failure, and leave thousands for the garbage collector."""
        while not failures and (at := next(waiting, None)) is not None:
            try:
                found[at] = do(items[at])
            except Exception as error:
                failures[at] = error

    with ThreadPoolExecutor(threads) as pool:
        for thread in [pool.submit(work_through) for _ in range(threads)]:
            thread.result()
    if failures:
        raise failures[min(failures)]
    return [found[at] for at in range(len(items))]
