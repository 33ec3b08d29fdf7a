"""`cutline evaluate` and `cutline report`, and the argument parser that they share with the window's command."""

import argparse
import io
import re
import sys
from importlib.metadata import version
from pathlib import Path

from cutline.errors import CutlineError, refusing_lack_of_memory
from cutline.options import Options, flag

REFUSED = 2


def parser_for(command: str, description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        command, description=description, allow_abbrev=False, usage="%(prog)s FILE ... [OPTIONS]"
    )
    parser.add_argument(
        "files", nargs="*", metavar="FILE", help="a table or a project; several tables are joined by --id"
    )
    parser.add_argument("--version", action="version", version=f"Cutline {version('cutline')}")
    sections = {}
    for declared in Options.declared().values():
        about, name = declared.metadata, flag(declared.name)
        if about["section"] not in sections:
            sections[about["section"]] = parser.add_argument_group(about["section"])
        section = sections[about["section"]]
        if declared.default is False:
            section.add_argument(name, action="store_true", help=about["help"])
            continue
        hint = f" (default: {declared.default})" if declared.default else ""
        hint = " (may be repeated)" if declared.default == () else hint
        section.add_argument(
            name,
            action="append",
            metavar=about["metavar"] or "|".join(about["choices"]),
            help=about["help"] + hint,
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
            COMMANDS[command](arguments)
    except CutlineError as error:
        return refuse(error)
    return 0


def _with_files(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    parsed = parse(parser, arguments)
    if not parsed.files:
        parser.error("name a file")
    return parsed


def _report(arguments: list[str]) -> None:
    parser = parser_for("cutline report", "Write a report of the study, as PDF or for Word.")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE", help="ending in .pdf or .docx")
    parsed = _with_files(parser, arguments)
    from cutline.run import write_report

    write_report(parsed.files, options_of(parsed), parsed.output.expanduser())


def _evaluate(arguments: list[str]) -> None:
    parser = parser_for("cutline evaluate", "Print the metrics of one or more models, with their intervals.")
    parser.add_argument("--format", choices=["table", "csv", "json"], default="table", help="default: table")
    instead = parser.add_argument_group("in place of the results, as CSV").add_mutually_exclusive_group()
    instead.add_argument(
        "--cases", action="append", metavar="[MODEL=]CELL", help="those in tp, fn, fp, tn, censored or all"
    )
    parser.add_argument(
        "--with-column", action="append", default=[], metavar="COL", help="add this column to --cases (may be repeated)"
    )
    instead.add_argument("--roc-band", action="store_true", help="each ROC curve with its confidence band")
    text, notes = _output(_with_files(parser, arguments))
    sys.stdout.write(text)
    sys.stderr.writelines(f"{note}\n" for note in notes)


def _output(parsed: argparse.Namespace) -> tuple[str, list[str]]:
    """What to print, and the notes that have no place in it."""
    # pandas is slow to load, and --help does not need it.
    from cutline import output, run
    from cutline.tasks.binary.tabulation import roc_bands_as_csv

    if parsed.with_column and not parsed.cases:
        raise CutlineError("--with-column needs --cases.")
    if parsed.cases or parsed.roc_band:
        study = run.study_of(parsed.files, options_of(parsed))
        text = output.cases_as_csv(study, parsed.cases, parsed.with_column) if parsed.cases else roc_bands_as_csv(study)
        return text, output.notes_on_the_cases(study)
    summary = run.run(parsed.files, options_of(parsed))
    write = {"table": output.as_table, "csv": output.as_csv, "json": output.as_json}[parsed.format]
    return write(summary), output.all_notes(summary) if parsed.format == "csv" else []


COMMANDS = {"evaluate": _evaluate, "report": _report}
