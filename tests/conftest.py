import gc
import os
import sys

from hypothesis import HealthCheck, settings

os.environ["QT_QPA_PLATFORM"] = "offscreen"
os.environ["OPENBLAS_NUM_THREADS"] = "1"  # as in the command
if sys.platform == "win32":  # where the offscreen platform looks for no fonts by itself
    os.environ.setdefault("QT_QPA_FONTDIR", os.path.expandvars(r"%SYSTEMROOT%\Fonts"))

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("CUTLINE_FUZZ", 60)),
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_configure(config):
    # Windows gives a process 16 precise timers, and Qt then takes coarse ones, which do as well.
    config.addinivalue_line("qt_log_ignore", "Failed to create a precise timer")


def pytest_collection_finish():
    gc.freeze()  # the window's tests each collect garbage, and need not look through the libraries every time
