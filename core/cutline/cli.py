"""The commands that need no window."""

import io
import re
import sys

from cutline.commands import evaluate, figure, plan, report
from cutline.commands.parsing import REFUSED
from cutline.errors import CutlineError, refusing_lack_of_memory

COMMANDS = {"evaluate": evaluate.command, "report": report.command, "figure": figure.command, "plan": plan.command}
_ASKS_FOR_CSV = re.compile(r"(^| )--(format[ =]csv|cases|roc-band)\b")


def refuse(error: CutlineError) -> int:
    print(f"cutline: {error}", file=sys.stderr)
    return REFUSED


def main(command: str, arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    is_for_excel = sys.platform == "win32" and _ASKS_FOR_CSV.search(" ".join(arguments))
    if is_for_excel and (own := sys.__stdout__) and own is sys.stdout and not own.isatty():
        # As in an export: without the mark Excel garbles ≥, and a line end inside a cell must not gain a CR.
        own.reconfigure(encoding="utf-8-sig", errors="backslashreplace", newline="\n")
    try:
        with refusing_lack_of_memory():
            return COMMANDS[command](arguments)
    except CutlineError as error:
        return refuse(error)
