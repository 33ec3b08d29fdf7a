"""`cutline figure`."""

import argparse
import sys
from dataclasses import replace
from pathlib import Path

from cutline.commands.parsing import options_of, parse, parser_for


def command(arguments: list[str]) -> int:
    about = "Write a figure, or several as panels, and print its caption. A wrong KIND lists those that apply."
    parser = parser_for("cutline figure", about, _figure_options)
    parser.usage = "%(prog)s KIND[,KIND...] FILE ... -o OUTPUT [OPTIONS]"
    parsed = parse(parser, arguments)
    if len(parsed.files) < 2:
        parser.error("name a figure and then a file, as in: cutline figure roc study.csv -o roc.pdf")
    from cutline.exhibits.styling import caption_of
    from cutline.export.composing import composed
    from cutline.export.writing import export_figure, figure_format
    from cutline.project.style_file import styles_from
    from cutline.run import study_of

    (kinds, *files), options, output = parsed.files, options_of(parsed), parsed.output.expanduser()
    figure_format(output)  # a slip is reported before a large file is read
    given = parsed.style and styles_from(parsed.style)
    study = study_of(files, options)
    styles = given or study.setup.styles
    styles = styles if parsed.dpi is None else replace(styles, dpi=parsed.dpi)
    shape = parsed.alone, parsed.columns, parsed.width, parsed.height
    figure, size = composed(study, kinds.split(","), styles, parsed.model, options.metric, *shape)
    read = [Path(own).expanduser() for own in (*files, parsed.style) if own]
    export_figure(figure, size, output, [*read, *study.source_paths])
    sys.stdout.write(f"{caption_of(figure)}\n")
    return 0


def _figure_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("the figure")
    endings = "ending in .pdf, .svg, .eps, .png or .tiff"
    group.add_argument("-o", "--output", required=True, type=Path, metavar="FILE", help=endings)
    group.add_argument("--style", type=Path, metavar="FILE", help="a style file, or a project to take the styles from")
    group.add_argument("--model", metavar="NAME", help="the one to show or put in front; for one panel, KIND:NAME")
    group.add_argument("--width", type=float, metavar="MM", help="default: 85, or 170 for panels and wide figures")
    group.add_argument("--height", type=float, metavar="MM", help="default: what suits the figure")
    group.add_argument("--dpi", type=int, metavar="N", help="of PNG and TIFF (default: 600)")
    group.add_argument("--columns", type=int, metavar="N", help="panels in a row (default: 2)")
    group.add_argument("--alone", action="store_true", help="without the panels that the styles join to it")
