"""`cutline report`."""

from pathlib import Path

from cutline.commands.parsing import options_of, parser_for, with_files


def command(arguments: list[str]) -> int:
    parser = parser_for("cutline report", "Write a report of the study, as PDF or for Word.")
    parser.add_argument("-o", "--output", required=True, type=Path, metavar="FILE", help="ending in .pdf or .docx")
    parsed = with_files(parser, arguments)
    from cutline.report_run import write_report

    write_report(parsed.files, options_of(parsed), parsed.output.expanduser())
    return 0
