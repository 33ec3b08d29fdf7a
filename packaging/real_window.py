"""Working a built app's window by mouse and keyboard, under Xvfb with openbox and xdotool."""

import os
import re
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path

from PIL import ImageGrab

from cutline.options import FROM_PYTHON, Options
from cutline.reading.source import Held
from cutline.showing import send
from launch import ROOT
from main_job import AUC, ILL, SAMPLE, TABLE, Command, check, text_of_pdf

LINE_X, LINE_YS = 450, range(170, 290, 8)  # where the ROC plot's level line lies on the screen, whatever the font


def until(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + 120
    while not condition():
        if time.monotonic() > deadline:
            check(False, what)
        time.sleep(0.1)


@contextmanager
def running(command: Sequence[str | Path], **options: object) -> Iterator["subprocess.Popen[str]"]:
    with subprocess.Popen(command, text=True, **options) as process:  # type: ignore[call-overload]
        try:
            yield process
        finally:
            process.terminate()


class Screen:
    def __init__(self, display: str) -> None:
        self.environment = os.environ | {"DISPLAY": display}

    def do(self, *words: object) -> str:
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout.strip()

    def title(self) -> str:
        if not (name := self.do("getactivewindow", "getwindowname")):
            # When its file dialog closes, Wine leaves the focus with a hidden window.
            self.do("search", "--onlyvisible", "--name", ". Cutline$|^Report$|^Which", "windowactivate", "%@")
        return name

    def expect(self, title: str) -> None:
        self.until(lambda: re.search(title, self.title()), f"a window named {title}")

    def until(self, condition: Callable[[], object], what: str) -> None:
        try:
            until(condition, f"{what}; see build/failed.png")
        except SystemExit:
            self.photograph("failed")
            raise

    def drag(self, start: tuple[int, int], end: tuple[int, int]) -> None:
        steps = ("mousemove", *start), ("mousedown", 1), ("mousemove", *end), ("mouseup", 1)
        self.do(*(word for step in steps for word in (*step, "sleep", 0.05)))

    def click_last_button(self) -> None:
        """In the bottom right corner of a dialog."""
        window = self.do("getactivewindow")
        width, height = map(int, self.do("getwindowgeometry", window).split()[-1].split("x"))
        self.do("mousemove", "--window", window, width - 50, height - 26, "click", 1)

    def press(self, keys: str, then: str) -> None:
        self.do("key", "--delay", 100, *keys.split())
        self.expect(then)

    def confirm(self, then: str) -> None:
        """Press Enter until what it answers is ready for it."""
        self.until(lambda: re.search(then, self.title()) or self.do("key", "Return", "sleep", 0.5), then)

    def name_file(self, path: str, then: str) -> None:
        self.do("sleep", 1, "key", "ctrl+a", "type", path)  # a dialog has its name before it takes keys
        self.press("Return", then)

    def close(self, app: "subprocess.Popen[str]") -> None:
        self.do("key", "alt+F4")
        errors = app.communicate(timeout=60)[1]
        check((app.returncode, errors or "") == (0, ""), f"it quits without a complaint {errors or ''}")
        until(lambda: not self.title(), "the window closes")

    def photograph(self, name: str) -> None:
        (ROOT / "build").mkdir(exist_ok=True)  # the archive may have been built elsewhere
        ImageGrab.grab(xdisplay=self.environment["DISPLAY"]).save(ROOT / "build" / f"{name}.png")


@contextmanager
def virtual_screen() -> Iterator[Screen]:
    server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24"]
    with running(server, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as xvfb:
        screen = Screen(":" + xvfb.stdout.readline().strip())  # type: ignore[union-attr]
        with running(["openbox"], env=screen.environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            until(lambda: screen.do("get_num_desktops"), "the window manager starts")
            yield screen


def work_the_window(cutline: Command, screen: Screen, picture: str) -> None:
    """Of an app that has just been started. `cutline` is its command line, which reads what the window saved."""
    screen.expect("^Cutline$")
    screen.do("sleep", 3, "key", "--delay", 700, "alt+f", "m")
    screen.press("Return", "^breast_cancer.csv . Cutline")  # once only: another would press the start screen's button
    heights = cycle(LINE_YS)

    def has_dragged() -> bool:
        screen.drag((LINE_X, y := next(heights)), (LINE_X, y + 120))
        return "*" in screen.title()

    screen.until(has_dragged, "a drag changes the threshold")
    screen.photograph(picture)
    screen.press("ctrl+s", "Save the project")
    notice = screen.do("getactivewindow")
    screen.do("key", "Return")
    until(lambda: screen.do("getactivewindow") != notice and "Save" in screen.title(), "a place to save is asked for")
    screen.name_file(cutline.path_to("dragged.cutline"), "^dragged.cutline . Cutline")
    check_dragged(cutline)
    for name in ("study.xlsx", "study.sav"):
        screen.press("ctrl+o", "Open a table")
        screen.name_file(cutline.path_to(name), "Which column")
        screen.confirm(f"^{name} . Cutline")
        screen.press("ctrl+r", "^Report$")
        screen.click_last_button()
        screen.expect("^Export")
        screen.name_file(cutline.path_to(f"{name}.pdf"), "^Report$")
        screen.until((report := cutline.folder / f"{name}.pdf").exists, f"the report on {name}")
        screen.photograph(f"{picture}-report")
        screen.press("Escape", f"^{name}")
        check(f"{AUC:.3f}" in text_of_pdf(report), f"{name} opens in the window, and its PDF report is right")


def check_dragged(cutline: Command) -> None:
    results = {one["metric"]: one for one in cutline.results("dragged.cutline") if one["model"] == "Size and texture"}
    flagged = SAMPLE["Size and texture"] >= results["threshold"]["value"]
    counts = [results[cell]["value"] for cell in ("tp", "fp")]
    is_right = counts == [(flagged & ILL).sum(), (flagged & ~ILL).sum()]
    check(is_right and "by hand" in results["threshold"]["method"], "a sample opens, and a drag sets its threshold")


def check_show(window: Command, screen: Screen) -> None:
    """The program takes a table through a pipe, as from `cutline.show()`."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with running(window.line(FROM_PYTHON), env=window.environment, **pipes) as app:
        with app.stdin as pipe:  # type: ignore[union-attr]
            send(pipe.buffer, [Held("handed over", TABLE)], Options.of({"truth": "outcome", "score": "score"}))  # type: ignore[union-attr]
        screen.expect("^handed over.* Cutline")
        check("open" in app.stdout.readline(), "a table from Python opens")  # type: ignore[union-attr]
    screen.expect("^$")
