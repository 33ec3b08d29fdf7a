"""Tables and options to a written report: the path that the command line and Python share."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import Any, TypeVar

from cutline.errors import CutlineError
from cutline.options import Options
from cutline.progress import unwatched
from cutline.run import TableLike, study_of
from cutline.setup.composition import Cautions, Composition, Kind, Section
from cutline.study.study import Study
from cutline.text import listed
from cutline.work import Work

Choice = TypeVar("Choice", bound=StrEnum)
NameList = str | Sequence[str]  # each may be several, with commas between them
_MARKS = {"point": ".", "comma": ",", ".": ".", ",": ","}


@dataclass(frozen=True)
class Wishes:
    """For a report, as they are typed. Those that are None stay as the project, or the kind of study, has them."""

    kind: str | None = None
    title: str | None = None
    authors: NameList | None = None
    sections: NameList | None = None
    add: NameList | None = None
    without: NameList | None = None
    table_metrics: Mapping[str, NameList] | None = None
    text: Mapping[str, str] | None = None
    decimals: int | None = None
    decimal_mark: str | None = None
    cautions: str | None = None
    style: str | os.PathLike[str] | None = None

    def over(self, own: Composition) -> Composition:
        for name, value in (("table_metrics", self.table_metrics), ("text", self.text)):
            if not isinstance(value, Mapping | None):
                raise CutlineError(f'{name} is a dictionary by section, such as {{"performance": ...}}.')
        if self.decimal_mark not in (None, *_MARKS):
            raise CutlineError(f'The decimal mark is "point" or "comma", not "{self.decimal_mark}".')
        metrics = {_one_of(Section, name): tuple(_each(keys)) for name, keys in (self.table_metrics or {}).items()}
        texts = {_one_of(Section, name): str(text) for name, text in (self.text or {}).items()}
        changes: dict[str, Any] = {
            "kind": None if self.kind is None else _one_of(Kind, self.kind),
            "title": None if self.title is None else str(self.title),
            "authors": None if self.authors is None else ", ".join(map(str, _as_list(self.authors))),
            "sections": None if self.sections is None else tuple(_sections(self.sections)),
            "metrics": {**own.metrics, **metrics},
            "texts": {**own.texts, **texts},
            "decimals": self.decimals,
            "decimal_mark": self.decimal_mark and _MARKS[self.decimal_mark],
            "cautions": None if self.cautions is None else _one_of(Cautions, self.cautions),
        }
        return replace(own, **{name: value for name, value in changes.items() if value is not None})


def _as_list(given: object) -> list[object]:
    return list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]


def _each(names: NameList | None) -> list[str]:
    return [name.strip() for own in _as_list(names or ()) for name in str(own).split(",") if name.strip()]


def _sections(names: NameList | None) -> list[Section]:
    return [_one_of(Section, name) for name in _each(names)]


def _one_of(choices: type[Choice], typed: str) -> Choice:
    try:
        return choices(str(typed).replace("_", "-"))
    except ValueError:
        what = "place for the cautions" if choices is Cautions else f"{choices.__name__.lower()} of a report"
        raise CutlineError(f'"{typed}" is no {what}. Give {listed(choices, 99, quote=False, last="or")}.') from None


def composed(study: Study, wishes: Wishes) -> Study:
    """Refuses a wish that would silently have no effect."""
    from cutline.exhibits.report import outline_of
    from cutline.project.style_file import styles_from

    study = study.changed(composition=wishes.over(study.setup.composition))
    outline, added, dropped = outline_of(study), _sections(wishes.add), _sections(wishes.without)
    if Section.NOTES in dropped:
        raise CutlineError("The notes cannot be left out. Move them with --sections, and the cautions with --cautions.")
    wanted = tuple(own for own in outline.order if own in (*outline.wanted, *added) and own not in dropped)
    furnished = _sections([*(wishes.text or ()), *(wishes.table_metrics or ())])
    for section in (*_sections(wishes.sections), *added, *furnished):
        if section not in outline.possible:
            possible = listed((own for own in outline.order if own in outline.possible), 99, quote=False)
            raise CutlineError(f'This study has nothing for the section "{section}". It has {possible}.')
    if idle := [section for section in furnished if section not in wanted]:
        raise CutlineError(f'The section "{idle[0]}" is not in this report. Add it with --add {idle[0]}.')
    for name, keys in (wishes.table_metrics or {}).items():
        offered = [metric.key for metric in outline.tables[_one_of(Section, name)].offered]
        if unknown := [key for key in _each(keys) if key not in offered]:
            raise CutlineError(f'The table in {name} has no "{unknown[0]}". It can have {listed(offered, 99, False)}.')
    if added or dropped:
        study = study.changed(composition=replace(study.setup.composition, sections=wanted))
    return study if wishes.style is None else study.changed(styles=styles_from(Path(wishes.style)))


def write_report(given: Sequence[TableLike], options: Options, output: Path, wishes: Wishes) -> None:
    from cutline.export.report_files import REPORT_FORMATS, export_report
    from cutline.export.writing import format_of

    format_of(output, REPORT_FORMATS)
    if options.metric:
        raise CutlineError("--metric does not apply to a report. Give --table-metrics, as in performance=roc_auc,f1.")
    wishes.over(Composition())  # a slip is reported before a large file is read
    read = [Path(table).expanduser() for table in (*given, wishes.style) if isinstance(table, str | os.PathLike)]
    export_report(unwatched, composed(study_of(given, options), wishes), Work(), output, read)
