"""`cutline plan`."""

import argparse
import sys
from pathlib import Path

from cutline.commands.parsing import options_of, parse, parser_for
from cutline.errors import CutlineError


def command(arguments: list[str]) -> int:
    from cutline.planning.design import INPUTS, QUESTIONS, option

    about = "How many cases a study takes, from typed figures or from a file with its columns named."
    parser = parser_for("cutline plan", about, _plan_options)
    parser.usage = f"%(prog)s {'|'.join(QUESTIONS)} [FILE ...] [OPTIONS]"
    parsed = parse(parser, arguments)
    from cutline.plan_run import plan_as_json, run_plan

    typed = {name: getattr(parsed, name) or [None] for name in ("metric", *INPUTS)}
    if twice := [name for name, values in typed.items() if len(set(values)) > 1]:
        raise CutlineError(f"{option(twice[0])} is given twice, and takes one value.")
    figures = {name: values[0] for name, values in typed.items()}
    parsed.metric = parsed.prevalence = None  # these are the plan's, and not the pilot data's
    question, *files = parsed.files or [""]
    plan = run_plan(question, figures.pop("metric"), figures, files, options_of(parsed))
    if parsed.figure:
        from cutline.export import printing, writing
        from cutline.planning.figure import plan_figure

        figure = plan_figure(plan)
        writing.export_figure(figure, printing.usual_size(figure), parsed.figure.expanduser(), map(Path, files))
    text = plan_as_json(plan) if parsed.format == "json" else "\n\n".join([plan.sentence, *plan.notes])
    sys.stdout.write(f"{text}\n")
    return 0


def _plan_options(parser: argparse.ArgumentParser) -> None:
    from cutline.planning.design import INPUTS, option

    group = parser.add_argument_group("the plan, with --metric sensitivity|specificity|roc_auc and --prevalence")
    for name, one in INPUTS.items():
        if name != "prevalence":
            about = one.about.replace("%", "%%") + (f" (default: {one.default})" if one.default else "")
            group.add_argument(option(name), action="append", metavar="X", help=about)
    group.add_argument("--format", choices=["text", "json"], default="text", help="default: text")
    group.add_argument("--figure", type=Path, metavar="FILE", help="write the plot, as .pdf, .svg, .eps, .png or .tiff")
