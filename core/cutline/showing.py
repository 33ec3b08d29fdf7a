"""Opening the window in a process of its own. The data go through a pipe, as Arrow, and never touch the disk."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

import pandas as pd
import pyarrow as pa

from cutline.errors import CutlineError
from cutline.notes import Note
from cutline.options import FROM_PYTHON, Options
from cutline.reading.cells import as_text
from cutline.reading.source import Held, Source
from cutline.reading.whole import FrameTable
from cutline.run import TableLike

_READY = b"the window is open\n"
# A hidden console of its own. With none at all, a virtual environment's launcher would open one for its Python.
_ON_WINDOWS = getattr(subprocess, "CREATE_NO_WINDOW", 0)


def start_window(tables: list[TableLike], options: Options) -> "subprocess.Popen[bytes]":
    """Returns once the window is up."""
    # -P keeps the user's own files from standing in for modules.
    module = [] if getattr(sys, "frozen", False) else ["-P", "-m", "cutline_gui.command"]
    process = subprocess.Popen(
        [sys.executable, *module, FROM_PYTHON],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        start_new_session=True,  # Ctrl+C, or restarting a notebook's kernel, leaves it open
        creationflags=_ON_WINDOWS,
    )
    assert process.stdin is not None
    assert process.stdout is not None
    with suppress(OSError), process.stdin:  # it ended early, and says why below
        send(process.stdin, tables, options)
    said = b""
    with process.stdout:  # not to its end: on Windows a launcher holds it open for as long as the window
        while _READY not in said and (line := process.stdout.readline()):
            said += line
    if _READY not in said:
        process.wait()
        cause = said.decode(errors="replace").strip().removeprefix("cutline: ")
        raise CutlineError(f"The window did not open. {cause[-1000:]}")
    threading.Thread(target=process.wait, daemon=True).start()  # so that a closed window leaves no zombie
    return process


def say_ready() -> None:
    """In the window's process, which from here on needs nothing of its caller."""
    with os.fdopen(os.dup(1), "wb") as caller, Path(os.devnull).open("wb") as nowhere:
        for stream in (1, 2):
            os.dup2(nowhere.fileno(), stream)
        caller.write(_READY)


def send(pipe: IO[bytes], tables: list[TableLike], options: Options) -> None:
    """A line of JSON, and then an Arrow stream for each table in memory."""
    streams = []

    def described(table: TableLike) -> Any:
        if not isinstance(table, Held):
            return str(table)
        streams.append(_as_arrow(table))
        return {"name": table.name, "notes": [note.text for note in table.notes], "bytes": streams[-1].size}

    given = {name: getattr(options, name) for name in options.given if name != "validate"}
    head = {"tables": [*map(described, tables)], "new": [*map(described, options.validate)], "options": given}
    pipe.write(json.dumps(head).encode() + b"\n")
    pipe.writelines(streams)


def receive(pipe: IO[bytes]) -> tuple[list[str | Held], Options]:
    def table(described: Any) -> str | Held:
        if isinstance(described, str):
            return described
        frame = pa.ipc.open_stream(pipe.read(described["bytes"])).read_all().to_pandas(integer_object_nulls=True)
        return Held(described["name"], frame, tuple(map(Note, described["notes"])))

    head = json.loads(pipe.readline())
    tables, new = [*map(table, head["tables"])], (*map(table, head["new"]),)
    given = {name: tuple(value) if isinstance(value, list) else value for name, value in head["options"].items()}
    options = Options(**given, given=(*given, *(["validate"] if new else [])))  # type: ignore[arg-type]
    return tables, replace(options, validate=new)


def _as_arrow(held: Held) -> Any:
    frame = FrameTable(held.frame, Source(), held.name).whole
    table = pa.table({name: _column(frame[name]) for name in frame.columns})
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), table.schema) as writer:
        writer.write_table(table)
    return sink.getvalue()


def _column(cells: "pd.Series[Any]") -> Any:
    try:
        return pa.array(cells)
    except (pa.ArrowException, TypeError, OverflowError):  # such as numbers beside text
        return pa.array(as_text(cells))
