"""Whole processes: the command, the launch of the window, and the tour."""

import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.csv

CUTLINE = Path(sys.executable).with_name("cutline")
TOUR = Path(__file__).with_name("tour.py")
PEERS, PEERS_NEED = (Path(__file__).with_name(name) for name in ("survival_peers.py", "survival-peers.txt"))
# Both windows end the process in their first paint.
UNTIL_PAINTED = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
QMainWindow.paintEvent = lambda self, event: os._exit(0)
"""
BARE_WINDOW = (
    "import pyqtgraph\napplication = QApplication([])\nwindow = QMainWindow()\nwindow.show()\napplication.exec()"
)
YARDSTICK = """
import sys
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score
table = pd.read_csv(sys.argv[1])
for name in "abc":
    print(roc_auc_score(table.y, table[name]), average_precision_score(table.y, table[name]))
"""
OUR_WINDOW = "from cutline_gui.command import main\nmain()"


@contextmanager
def as_csv(table):
    with tempfile.TemporaryDirectory() as folder:
        pa.csv.write_csv(pa.Table.from_pandas(table), path := Path(folder, "study.csv"))
        yield path


def scores(names):
    return ["--truth", "y", *(part for name in names for part in ("--score", name))]


def run(*command):
    """Its seconds and its peak megabytes. A go-between starts it, as a child begins with its parent's peak."""
    measure = (
        "import resource, subprocess, sys, time; start = time.perf_counter(); "
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL); "
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024)"
    )
    return tuple(map(float, subprocess.check_output([sys.executable, "-c", measure, *command]).split()))


def best_run(*command):
    return min(run(*command)[0] for _ in range(2))


def launch(window):
    with tempfile.TemporaryDirectory() as folder:
        own = os.environ | {"XDG_CONFIG_HOME": folder, "XDG_DATA_HOME": folder}
        start = time.perf_counter()
        subprocess.run([sys.executable, "-c", UNTIL_PAINTED + window], env=own, check=True, capture_output=True)
        return time.perf_counter() - start


def tour(path, *options):
    return json.loads(subprocess.run([sys.executable, TOUR, path, *options], check=True, capture_output=True).stdout)


def survival_peers(table, horizon):
    """The seconds and the value of each, by our name for its metric."""
    return _run_apart(PEERS, PEERS_NEED, {name: table[name].to_numpy() for name in ("y", "time", "a")}, str(horizon))


def slice_peer(bins, errors):
    """The seconds that sliceline takes, two conditions deep."""
    arrays = {"bins": bins, "errors": errors}
    return _run_apart(PEERS.with_name("slice_peer.py"), PEERS.with_name("slice-peer.txt"), arrays)


def _run_apart(script, requirements, arrays, *arguments):
    uv = Path(sys.executable).with_name("uv"), "run", "--quiet", "--no-project", "--isolated"
    with tempfile.TemporaryDirectory() as folder:
        np.savez(path := Path(folder, "study.npz"), **arrays)
        command = *uv, "--python", sys.executable, "--with-requirements", requirements, script, path, *arguments
        return json.loads(subprocess.check_output(command))
