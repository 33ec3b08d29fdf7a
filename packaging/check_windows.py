"""Check the Windows build: python packaging/check_windows.py archive|installer

`archive` unpacks it and uses it. `installer` installs and uninstalls it. Run it on Windows with the Python in `.venv`,
or by way of packaging/wine.sh, where it also works a real window.
"""

import codecs
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
import zlib
from contextlib import nullcontext
from pathlib import Path

from built_app import check_what_was_left_in, newest, unpacked
from launch import ROOT
from main_job import COLUMNS, Command, check, check_main_job, wine_for
from real_window import Screen, check_show, running, until, virtual_screen, work_the_window

UNDER_WINE = sys.platform != "win32"
ARCHIVE = "Cutline-*-windows-*.zip"
AS_EXPLORER = "wine", "start", "/wait"  # by the type of file, and without a console
ENTRY = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Cutline"
CLASSES = r"HKCU\Software\Classes"
OF_WINDOWS = re.compile(r"(?i)(ucrtbase|icuuc|mscms|bcryptprimitives)\.dll")  # Wine has stand-ins for these


def windows(program: str | Path, *arguments: str) -> "subprocess.CompletedProcess[str]":
    line = [*wine_for(Path(program)), program, *arguments]
    return subprocess.run(line, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=600)


def registered(key: str, name: str = "") -> str:
    found = re.search(r"REG_SZ +(.*)", windows("reg.exe", "query", key, *(["/v", name] if name else ["/ve"])).stdout)
    return found[1].strip() if found else ""


def here(path: str) -> Path:
    return Path(windows("winepath.exe", "--unix", path).stdout.strip() if UNDER_WINE else path)


def check_console(cutline: Command) -> None:
    done = cutline.run("evaluate", "stud?.csv", *COLUMNS, "--threshold", "0.5", "--format", "csv")
    check(done.returncode == 0, "a pattern stands for its files")
    is_for_excel = done.stdout.startswith(codecs.BOM_UTF8) and "≥ 0.5" in done.stdout.decode()
    check(is_for_excel and b"\r\r" not in done.stdout, "redirected CSV is marked as UTF-8")
    done = cutline.run("--no-such-option")
    check(done.returncode == 2 and b"--no-such-option" in done.stderr, "a bad option is named")


def check_window(cutline: Command, screen: Screen) -> None:
    window = Command(cutline.program.with_name("Cutline.exe"), cutline.folder, os.environ)
    with running(window.line(), cwd=window.folder, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE) as app:
        work_the_window(cutline, screen, "windows")
        screen.close(app)
    check_show(window, screen)
    for status, words in ((0, ["evaluate", cutline.path_to("study.csv"), *COLUMNS]), (2, ["--no-such-option"])):
        with running([*AS_EXPLORER, "/unix", window.program, *words]) as app:
            screen.expect("command line")
            screen.photograph(f"no-console-{status}")
            screen.press("Return", "^$")
            check(app.wait(60) == status, f"Cutline.exe {words[0]} shows what it printed")


def check_archive(folder: Path, screen: Screen | None) -> None:
    app = unpacked(newest(ARCHIVE), folder / "my programs")
    check(not any(OF_WINDOWS.fullmatch(path.name) for path in app.rglob("*")), "it has no library of Windows itself")
    (work := folder / "work").mkdir()
    cutline = Command(app / "cutline-console.exe", work, os.environ | ({} if UNDER_WINE else {"PATH": str(work)}))
    check_main_job(cutline)
    check_what_was_left_in(cutline)
    check_console(cutline)
    if screen:
        check_window(cutline, screen)


def check_installer(folder: Path, screen: Screen | None) -> None:
    if registered(ENTRY, "DisplayName"):
        sys.exit("Cutline is installed here, and this check would uninstall it.")
    setup = newest("Cutline-*-windows-setup.exe")
    print(f"size: {setup.stat().st_size / 1e6:.0f} MB as an installer")
    check(windows(setup, "/S").returncode == 0, "the installer runs")
    app = here(place := registered(ENTRY, "InstallLocation"))
    with zipfile.ZipFile(newest(ARCHIVE)) as archive:
        files = {app.parent / one.filename: one.CRC for one in archive.infolist() if not one.is_dir()}
    installed = {path: zlib.crc32(path.read_bytes()) for path in app.rglob("*") if path.is_file()}
    check(installed.pop(app / "Uninstall.exe") and installed == files, f"the files of the archive are in {place}")
    roaming = here(windows("cmd.exe", "/c", "echo", "%APPDATA%").stdout.strip())
    check((shortcut := roaming / "Microsoft/Windows/Start Menu/Programs/Cutline.lnk").exists(), "the Start menu entry")
    kind = registered(rf"{CLASSES}\.cutline")
    check(registered(rf"{CLASSES}\{kind}\shell\open\command") == rf'"{place}\Cutline.exe" "%1"', "the file type")
    if screen:
        for key in (".cutline", kind):  # Windows merges a user's types into the machine's, and Wine does not
            windows("reg.exe", "copy", rf"{CLASSES}\{key}", rf"HKCR\{key}", "/s", "/f")
        shutil.copy(min((ROOT / "tests/core/projects").glob("*.cutline")), project := folder / "my study.cutline")
        for opened, title in ((shortcut, "^Cutline$"), (project, "^my study.cutline . Cutline")):
            with running([*AS_EXPLORER, "/unix", opened]):
                screen.expect(title)
                check(windows(setup, "/S").returncode, f"{opened.name} opens, and the installer then changes nothing")
                screen.press("alt+F4", "^$")

    (own := app / "mine.csv").touch()
    (stale := app / "_internal" / "of an older version.dll").touch()
    until(lambda: windows(setup, "/S").returncode == 0, "the installer runs again")
    check(own.exists() and not stale.exists(), "an upgrade leaves nothing of the older version")
    windows(app / "Uninstall.exe", "/S")
    until(lambda: not registered(ENTRY, "DisplayName"), "the uninstaller ends")  # it goes on in a copy of itself
    is_gone = not (shortcut.exists() or registered(rf"{CLASSES}\.cutline") or registered(rf"{CLASSES}\{kind}"))
    check(is_gone and list(app.iterdir()) == [own], "the uninstaller removes all but a file of the user's")
    own.unlink()
    app.rmdir()


def start_wine(screen: Screen) -> None:
    """Once for all commands. Each would otherwise start Wine's services, which then hold its pipes open."""
    os.environ.update(screen.environment)
    replace = ["wine", "reg", "add", r"HKCU\Software\Wine\Fonts\Replacements", "/f", "/d", "Liberation Sans", "/v"]
    fonts = ([*replace, name] for name in ("Segoe UI", "Tahoma"))
    no_dialog = [
        "wine",
        "reg",
        "add",
        r"HKCU\Software\Wine\WineDbg",
        "/f",
        "/v",
        "ShowCrashDialog",
        "/t",
        "REG_DWORD",
        "/d",
        "0",
    ]
    forget = ["wine", "cmd", "/c", r"reg delete HKCU\Software\Cutline /f & rd /s /q %LOCALAPPDATA%\Cutline & exit 0"]
    for line in (["wineserver", "--persistent"], ["wine", "wineboot"], *fonts, no_dialog, forget):
        subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)


if __name__ == "__main__":
    if sys.argv[1:] not in (["archive"], ["installer"]):
        sys.exit(__doc__)
    chosen = check_archive if sys.argv[1] == "archive" else check_installer
    with tempfile.TemporaryDirectory() as temporary, virtual_screen() if UNDER_WINE else nullcontext() as virtual:
        if virtual:
            start_wine(virtual)
        chosen(Path(temporary).resolve(), virtual)
