"""`cutline evaluate` and `cutline report`, and the argument parser that they share with the window's command."""

import argparse
import io
import re
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from cutline.errors import CutlineError, refusing_lack_of_memory
from cutline.options import Options, flag

FAILED, REFUSED = 1, 2


def parser_for(
    command: str, description: str, lead: Callable[[argparse.ArgumentParser], None] = lambda _: None
) -> argparse.ArgumentParser:
    """`lead` adds the options that its help is to list first."""
    parser = argparse.ArgumentParser(
        command, description=description, allow_abbrev=False, usage="%(prog)s FILE ... [OPTIONS]"
    )
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="a table or a project; several tables are joined by --id"
    )
    parser.add_argument("--version", action="version", version=f"Cutline {version('cutline')}")
    lead(parser)
    sections = {}
    for declared in Options.declared().values():
        about, name = declared.metadata, flag(declared.name)
        if about["section"] not in sections:
            sections[about["section"]] = parser.add_argument_group(about["section"])
        section = sections[about["section"]]
        if declared.default is False:
            section.add_argument(name, action="store_true", help=about["help"].replace("%", "%%"))
            continue
        hint = f" (default: {declared.default})" if declared.default else ""
        hint = " (may be repeated)" if declared.default == () else hint
        section.add_argument(
            name,
            action="append",
            metavar=about["metavar"] or "|".join(about["choices"]),
            help=about["help"].replace("%", "%%") + hint,
        )
    return parser


def parse(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    # argparse takes a value such as -1e-3 for an option, unless it is joined to its own.
    joined: list[str] = []
    for argument in arguments:
        if joined and re.fullmatch(r"--[\w-]+", joined[-1]) and re.match(r"-([\d.]|inf)", argument):
            joined[-1] += f"={argument}"
        else:
            joined.append(argument)
    return parser.parse_intermixed_args(joined)


def options_of(parsed: argparse.Namespace) -> Options:
    given = {declared: getattr(parsed, declared.name) for declared in Options.declared().values()}
    for declared, value in given.items():
        if declared.default != () and isinstance(value, list) and len(set(value)) > 1:
            raise CutlineError(f"{flag(declared.name)} is given twice, and takes one value.")
    return Options.of({declared.name: value for declared, value in given.items()})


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


def _with_files(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    parsed = parse(parser, arguments)
    if not parsed.files:
        parser.error("name a file")
    return parsed


def _report(arguments: list[str]) -> int:
    parser = parser_for("cutline report", "Write a report of the study, as PDF or for Word.")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE", help="ending in .pdf or .docx")
    parsed = _with_files(parser, arguments)
    from cutline.run import write_report

    write_report(parsed.files, options_of(parsed), parsed.output.expanduser())
    return 0


def _evaluate(arguments: list[str]) -> int:
    parser = parser_for("cutline evaluate", "Print the metrics of one or more models, with their intervals.")
    parser.add_argument("--format", choices=["table", "csv", "json"], default="table", help="default: table")
    parser.add_argument("--all", action="store_true", help="in the table of several models, give every result")
    parser.add_argument(
        "--require",
        action="append",
        default=[],
        metavar='"METRIC>=X"',
        help="exit with status 1 if any model fails this; also <=, > and < (may be repeated)",
    )
    instead = parser.add_argument_group("in place of the results").add_mutually_exclusive_group()
    instead.add_argument(
        "--cases", action="append", metavar="[MODEL=]CELL", help="those in tp, fn, fp, tn, censored or all"
    )
    parser.add_argument(
        "--with-column", action="append", default=[], metavar="COL", help="add this column to --cases (may be repeated)"
    )
    instead.add_argument("--roc-band", action="store_true", help="each ROC curve with its confidence band")
    instead.add_argument("--rule", choices=["text", "json", "sql"], help="each model's rule, to apply elsewhere")
    text, notes, status = _output(_with_files(parser, arguments))
    sys.stdout.write(text)
    sys.stdout.flush()
    sys.stderr.writelines(f"{note}\n" for note in notes)
    return status


def _output(parsed: argparse.Namespace) -> tuple[str, list[str], int]:
    """What to print, the notes that have no place in it, and the exit status."""
    # pandas is slow to load, and --help does not need it.
    from cutline import output, run
    from cutline.requirements import Requirement
    from cutline.tasks.binary.decisions import rules_of
    from cutline.tasks.binary.tabulation import roc_bands_as_csv

    if parsed.with_column and not parsed.cases:
        raise CutlineError("--with-column needs --cases.")
    if parsed.require and (parsed.cases or parsed.roc_band or parsed.rule):
        raise CutlineError("--require checks the results, so it does not go with --cases, --roc-band or --rule.")
    if parsed.rule:
        return rules_of(run.study_of(parsed.files, options_of(parsed)), parsed.rule), [], 0
    if parsed.cases or parsed.roc_band:
        study = run.study_of(parsed.files, options_of(parsed))
        text = output.cases_as_csv(study, parsed.cases, parsed.with_column) if parsed.cases else roc_bands_as_csv(study)
        return text, output.notes_on_the_cases(study), 0
    summary, findings = run.run(parsed.files, options_of(parsed), list(map(Requirement.typed, parsed.require)))
    if parsed.format == "table":
        text = output.as_table(summary, is_whole=parsed.all or bool(parsed.metric))
    else:
        text = output.as_csv(summary) if parsed.format == "csv" else output.as_json(summary)
    notes = output.all_notes(summary) if parsed.format == "csv" else []
    return text, [*notes, *findings.met, *findings.failed], FAILED if findings.failed else 0


def _plan(arguments: list[str]) -> int:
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
    group.add_argument("--figure", type=Path, metavar="FILE", help="write the plot, as .svg, .pdf or .png")


COMMANDS = {"evaluate": _evaluate, "report": _report, "plan": _plan}
