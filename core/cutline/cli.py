"""The commands that need no window."""

import io
import sys

from cutline.commands import evaluate, figure, plan, report
from cutline.commands.parsing import REFUSED
from cutline.errors import CutlineError, refusing_lack_of_memory

COMMANDS = {"evaluate": evaluate.command, "report": report.command, "figure": figure.command, "plan": plan.command}


def refuse(error: CutlineError) -> int:
    print(f"cutline: {error}", file=sys.stderr)
    return REFUSED


def main(command: str, arguments: list[str]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with refusing_lack_of_memory():
            return COMMANDS[command](arguments)
    except CutlineError as error:
        return refuse(error)
