"""The argument parser that the commands share with the window's."""

import argparse
import re
from collections.abc import Callable
from importlib.metadata import version

from cutline.errors import CutlineError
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


def with_files(parser: argparse.ArgumentParser, arguments: list[str]) -> argparse.Namespace:
    parsed = parse(parser, arguments)
    if not parsed.files:
        parser.error("name a file")
    return parsed
