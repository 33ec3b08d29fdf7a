"""The `cutline` command. Those of the library load no Qt; anything else opens the window."""

import os
import sys
from collections.abc import Callable, Sequence

from cutline import cli
from cutline.commands.parsing import options_of, parse, parser_for
from cutline.errors import CutlineError
from cutline.options import FROM_PYTHON, Options
from cutline.reading.source import Held
from cutline_gui.process import load_qt
from cutline_gui.screen import lacking_libraries, shown_if_no_console

DESCRIPTION = (
    "Open the Cutline window; with --truth and a model given, straight on the results. "
    "Without a window, cutline evaluate prints the results and cutline report writes a PDF or Word report. "
    "cutline figure writes a figure, and cutline plan says how many cases a study takes."
)


def main() -> int:
    # Cutline's own threads fill the cores. BLAS's would wait for one another, many times longer on a busy machine.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    arguments = sys.argv[1:]
    if arguments == [FROM_PYTHON]:
        from cutline.showing import receive, say_ready

        return _open_window(*receive(sys.stdin.buffer), say_ready)
    with shown_if_no_console():
        if arguments and arguments[0] in cli.COMMANDS:
            return cli.main(arguments[0], arguments[1:])
        parsed = parse(parser_for("cutline", DESCRIPTION), arguments)
        try:
            options = options_of(parsed)
            options.method(), options.layout()
        except CutlineError as error:
            return cli.refuse(error)
    return _open_window(parsed.files, options)


def _open_window(tables: Sequence[str | Held], options: Options, when_up: Callable[[], None] = lambda: None) -> int:
    try:
        load_qt()
        from cutline_gui.application import run
    except ImportError:
        if lacking := lacking_libraries():
            return cli.refuse(lacking)
        raise

    return run(tables, options, when_up)


if __name__ == "__main__":
    sys.exit(main())
