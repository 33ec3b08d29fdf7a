"""The `cutline` command: `cutline evaluate` prints results and loads no Qt; anything else opens the window."""

import sys

from cutline import cli
from cutline.errors import CutlineError

DESCRIPTION = (
    "Open the Cutline window; with --truth and a model given, straight on the results. "
    "To print results without a window, use: cutline evaluate FILE ... [OPTIONS]"
)


def main() -> int:
    arguments = sys.argv[1:]
    if arguments[:1] == ["evaluate"]:
        return cli.main(arguments[1:])
    parsed = cli.parse(cli.parser_for("cutline", DESCRIPTION), arguments)
    try:
        options = cli.options_of(parsed)
        options.method(), options.layout()
    except CutlineError as error:
        return cli.refuse(error)

    from cutline_gui.application import run

    return run(parsed.files, options)
