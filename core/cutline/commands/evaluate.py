"""`cutline evaluate`."""

import argparse
import sys

from cutline.commands.parsing import FAILED, options_of, parser_for, with_files
from cutline.errors import CutlineError


def command(arguments: list[str]) -> int:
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
    text, notes, status = _output(with_files(parser, arguments))
    sys.stdout.write(text)
    sys.stdout.flush()
    sys.stderr.writelines(f"{note}\n" for note in notes)
    return status


def _output(parsed: argparse.Namespace) -> tuple[str, list[str], int]:
    """What to print, the notes that have no place in it, and the exit status."""
    from cutline import output, run
    from cutline.requirements import Requirement

    if parsed.with_column and not parsed.cases:
        raise CutlineError("--with-column needs --cases.")
    if parsed.require and (parsed.cases or parsed.roc_band or parsed.rule):
        raise CutlineError("--require checks the results, so it does not go with --cases, --roc-band or --rule.")
    if parsed.validate and (parsed.cases or parsed.roc_band):
        raise CutlineError("--cases and --roc-band are of the first file. For the new data's, evaluate that file.")
    if parsed.rule:
        study = run.study_of(parsed.files, options_of(parsed))
        return study.task.rules(study, parsed.rule), [], 0
    if parsed.cases or parsed.roc_band:
        study = run.study_of(parsed.files, options_of(parsed))
        text = (
            output.cases_as_csv(study, parsed.cases, parsed.with_column)
            if parsed.cases
            else study.task.roc_bands(study)
        )
        return text, output.notes_on_the_cases(study), 0
    summary, findings = run.run(parsed.files, options_of(parsed), list(map(Requirement.typed, parsed.require)))
    if parsed.format == "table":
        text = output.as_table(summary, is_whole=parsed.all or bool(parsed.metric))
    else:
        text = output.as_csv(summary) if parsed.format == "csv" else output.as_json(summary)
    notes = output.all_notes(summary) if parsed.format == "csv" else []
    return text, [*notes, *findings.met, *findings.failed], FAILED if findings.failed else 0
