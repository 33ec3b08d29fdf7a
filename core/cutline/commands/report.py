"""`cutline report`."""

import argparse
from dataclasses import fields
from pathlib import Path

from cutline.commands.parsing import options_of, parser_for, with_files
from cutline.errors import CutlineError
from cutline.setup.composition import Cautions, Kind, Section


def _lead(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE", help="ending in .pdf or .docx")
    add = parser.add_argument_group("the report", f"The sections are {', '.join(Section)}.").add_argument
    add("--kind", metavar="|".join(Kind), help="the kind of study (default: proposed from the data)")
    add("--title", metavar="TEXT")
    add("--authors", metavar="TEXT")
    add("--sections", action="append", metavar="A,B,...", help="only these, in this order")
    add("--add", action="append", metavar="A,B,...", help="sections to have as well")
    add("--without", action="append", metavar="A,B,...", help="sections to leave out")
    add("--table-metrics", action="append", metavar="SECTION=A,B,...", help="a table's metrics (may be repeated)")
    add("--text", action="append", metavar="SECTION=TEXT", help="a paragraph of your own (may be repeated)")
    add("--decimals", type=int, metavar="N", help="of a fraction such as an AUC; a percentage gets two fewer")
    add("--decimal-mark", metavar="point|comma")
    add("--cautions", metavar="|".join(Cautions), help="where they go (default: summary)")
    add("--style", type=Path, metavar="FILE", help="the figures' styles, from a style file or a project")


def _by_section(option: str, given: list[str] | None, between: str) -> dict[str, str]:
    found: dict[str, list[str]] = {}
    for text in given or ():
        section, sign, value = text.partition("=")
        if not sign:
            raise CutlineError(f"{option} starts with a section and =, as in performance=...")
        found.setdefault(section.strip(), []).append(value)
    return {section: between.join(values) for section, values in found.items()}


def command(arguments: list[str]) -> int:
    parsed = with_files(
        parser_for("cutline report", "Write a report of the study, as PDF or for Word.", _lead), arguments
    )
    from cutline.report_run import Wishes, write_report

    parsed.table_metrics = _by_section("--table-metrics", parsed.table_metrics, ",")
    parsed.text = _by_section("--text", parsed.text, "\n")
    wishes = Wishes(**{field.name: getattr(parsed, field.name) for field in fields(Wishes)})
    write_report(parsed.files, options_of(parsed), parsed.output.expanduser(), wishes)
    return 0
