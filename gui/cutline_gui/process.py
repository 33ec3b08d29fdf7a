"""How the window's process is set up, so that imports, workers and garbage collection do not hold up the window."""

import builtins
import gc
import sys
from importlib import import_module

# A collection takes as long as there are objects in it, so young ones must not pile up. At this pace the middle
# generation is collected every other time, and all of them after about two minutes of work.
COLLECTING_SECONDS, THRESHOLDS = 0.1, (700, 0, 600)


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
    gc.set_threshold(*THRESHOLDS)
    return GarbageCollector(COLLECTING_SECONDS)  # on the main thread only: a worker must not finalise a Qt object
