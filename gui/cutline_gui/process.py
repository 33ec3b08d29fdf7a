"""How the window's process is set up, so that imports, workers and garbage collection do not hold up the window."""

import builtins
import gc
import sys
from importlib import import_module

COLLECTING_SECONDS = 0.1  # a collection takes as long as there are new objects, so they must not pile up
FULL_AFTER = 100  # collections of the middle generation; about two minutes of work


def load_qt() -> None:
    """Without the hook by which PySide reads and keeps the source of every later import, to look for `__feature__`."""
    import_module("PySide6")
    builtins.__import__ = vars(builtins).get("__orig_import__", builtins.__import__)


def share_with_workers() -> object:
    """Settings for a process with background threads. Keep what is returned for as long as they run."""
    from pyqtgraph.util.garbage_collector import GarbageCollector

    # A repaint takes the interpreter's lock many times. Its wait starts afresh whenever a worker drops the lock and
    # takes it again, as in each small NumPy call, so the interval must be shorter than the gaps between those.
    sys.setswitchinterval(0.00001)
    gc.set_threshold(*gc.get_threshold()[:2], FULL_AFTER)
    return GarbageCollector(COLLECTING_SECONDS)  # on the main thread only: a worker must not finalise a Qt object
