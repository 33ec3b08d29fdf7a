"""Unpack the stand-alone build elsewhere and use it, with no Python on the PATH: python packaging/check_build.py

This is for Linux and macOS, and check_windows.py for Windows. On Linux it also works a real window, for which it needs
Xvfb, openbox and xdotool. Run it with the Python in `.venv`, after the tests have set that up.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from built_app import check_what_was_left_in, newest, unpacked
from main_job import Command, check, check_main_job
from real_window import Screen, check_show, running, virtual_screen, work_the_window

OF_EVERY_LINUX = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|util|resolv|nss_\w+))\.so|/gconv/")


def check_window(cutline: Command, screen: Screen) -> None:
    own = {**cutline.environment, "DISPLAY": screen.environment["DISPLAY"]}
    with running(cutline.line(), env=own, cwd=cutline.folder, stderr=subprocess.PIPE) as app:
        work_the_window(cutline, screen, "linux")
        libraries = set(re.findall(r" (/.*\.so[.\d]*)$", Path(f"/proc/{app.pid}/maps").read_text(), re.MULTILINE))
        outside = [
            one for one in libraries if str(cutline.program.parent) not in one and not OF_EVERY_LINUX.search(one)
        ]
        check(libraries, "the libraries in use are listed")
        check(not outside, f"it takes only the C library from the system {outside or ''}")
        screen.close(app)
    check_show(Command(cutline.program, cutline.folder, own), screen)


def check_menu_entry(app: Path, home: Path) -> None:
    subprocess.run([app / "add-to-menu.sh"], env={"HOME": str(home), "PATH": os.defpath}, check=True)
    entry = (home / ".local/share/applications/cutline.desktop").read_text()
    has_type = (home / ".local/share/mime/packages/cutline.xml").exists()
    check(f'Exec="{app / "cutline"}" %f' in entry and has_type, "the desktop entry and the file type")


def check_build(folder: Path) -> None:
    is_linux = sys.platform == "linux"
    app = unpacked(newest(f"Cutline-*-{'linux' if is_linux else 'macos'}-*.tar.xz"), folder / "my programs")
    (home := folder / "home").mkdir()
    own = {"HOME": str(home), "PATH": str(home), "LANG": "C.UTF-8"}
    cutline = Command(app / ("cutline" if is_linux else "Cutline.app/Contents/MacOS/cutline"), home, own)
    check_main_job(cutline)
    check_what_was_left_in(cutline)
    if is_linux:
        check_menu_entry(app, home)
        with virtual_screen() as screen:
            check_window(cutline, screen)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        check_build(Path(temporary).resolve())
