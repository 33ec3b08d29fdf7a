"""Install Cutline as a user would, and run it outside the checkout: python packaging/check_package.py wheel|git

`git` installs what is committed. Run it with the Python in `.venv`, after the tests have set that up.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from launch import ROOT, fresh_environment, program
from main_job import Command, check, check_main_job

OPEN_A_SAMPLE = """
import os, sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from cutline_gui.command import main
from cutline_resources import samples

def watch(application):
    window = next(widget for widget in application.topLevelWidgets() if widget.inherits("QMainWindow"))
    leave = lambda: (print(window.windowTitle()), window.close())
    window.session.state.opened.connect(lambda: QTimer.singleShot(0, leave))
    window.session.opener.open_sample(samples()[0])
    return run()

run, QApplication.exec = QApplication.exec, watch
sys.exit(main())
"""


def check_package(kind: str, folder: Path) -> None:
    source: str | Path = f"git+{ROOT.as_uri()}"
    if kind == "wheel":
        subprocess.run([sys.executable, "-m", "uv", "build", "--quiet", "--out-dir", folder, ROOT], check=True)
        (source,) = folder.glob("*.whl")
    python = fresh_environment(folder / "environment", "--constraint", ROOT / "packaging" / "requirements.txt", source)
    (work := folder / "work").mkdir()
    own = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": str(work), "XDG_DATA_HOME": str(work)}
    own.pop("PYTHONPATH", None)  # it could put the checkout in the place of what was installed
    check_main_job(Command(program(folder / "environment", "cutline"), work, own))
    check(list(python.parent.glob("cutline-window*")), "the launcher without a console")
    shown = subprocess.run([python, "-c", OPEN_A_SAMPLE], cwd=work, env=own, stdout=subprocess.PIPE, timeout=120)
    check(shown.returncode == 0 and b"breast_cancer.csv" in shown.stdout, "the window opens a sample")


if __name__ == "__main__":
    if sys.argv[1:] not in (["wheel"], ["git"]):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        check_package(sys.argv[1], Path(temporary))
