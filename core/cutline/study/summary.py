"""All results and notes of a study, as the command line and `cutline.evaluate()` give them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

from cutline.errors import CutlineError
from cutline.inference.result import MEAN_OF_FOLDS, Result
from cutline.metrics.definition import Metric
from cutline.metrics.without_outcome import WITHOUT_OUTCOME
from cutline.notes import Note
from cutline.progress import Progress, unwatched
from cutline.reading.memory import give_back_after
from cutline.study.folds import fold_notes, folds_of
from cutline.study.group_results import GroupResults
from cutline.study.new_data_results import against_the_first_set, new_data_remarks
from cutline.study.ranking import asked_metric, rank_models
from cutline.study.ranking_words import ranking_results, ranking_sentence
from cutline.study.slices import new_data_of
from cutline.study.study import Study
from cutline.study.tabulation import Tabulation
from cutline.study.verdict import verdict
from cutline.study.weak_spots import weak_spot_summary
from cutline.text import listed
from cutline.work import Work

NEW_DATA = "validation set"


@dataclass(frozen=True)
class Section:
    """The results of the task as a whole, or of a yes-or-no question."""

    study: Study
    tabulation: Tabulation
    results: list[Result]
    notes: list[str]
    remarks: Sequence[str] = ()  # those of the notes that only put one model's results in words
    weak_spots: Sequence[Result] = ()

    @cached_property
    def has_folds(self) -> bool:
        return any(result.group == MEAN_OF_FOLDS for result in self.results)

    @property
    def verdict(self) -> str:
        compared: dict[Metric, list[Result]] = {}
        deciding = MEAN_OF_FOLDS if self.has_folds else None
        for result in self.results:
            metric, is_overall = self.tabulation.metric_of(result), result.group == deciding and result.of_class is None
            if result.versus and is_overall and metric and metric.better:
                compared.setdefault(metric, []).append(result)
        if not compared:
            return ""
        metric = self.study.deciding_metric if self.study.deciding_metric in compared else next(iter(compared))
        study = self.study
        return study.words.of(verdict(metric, compared[metric], study.cohort.sample.n, study.setup.method))


Summary = list[Section]


def tabulation_of(study: Study) -> Tabulation:
    return study.task.tabulation_type(study)


def summarise(progress: Progress, study: Study, keys: Sequence[str] = ()) -> Summary:
    """`keys` limits the results; by default, all that apply are given."""
    known = list(dict.fromkeys(key for part in study.parts for key in tabulation_of(part).keys))
    known += [key for key in WITHOUT_OUTCOME if key not in known and (study.new_files or study.setup.split)]
    known += [key for part in study.parts for key in tabulation_of(part).keys_across_groups if key not in known]
    for key in keys:
        if key not in known:
            raise CutlineError(f'There is no metric "{key}". The metrics are {listed(known, 99, quote=False)}.')
        for part in study.parts:
            if (metric := part.task.metrics.get(key)) and not metric.applies(study.setup.method):
                raise CutlineError(f"{key} needs {metric.needs_option}.")
    tidy = partial(give_back_after, study.cohort.sample.rows)
    first, *later = (_section(Work(progress, tidy=tidy), part, keys) for part in study.parts)
    return [first, *(_without_repeats(section, first) for section in later)]


def _without_repeats(section: Section, first: Section) -> Section:
    results = [result for result in section.results if result.metric not in Tabulation.COUNTS]
    return replace(section, results=results, notes=[note for note in section.notes if note not in first.notes])


def _section(work: Work, study: Study, asked: Sequence[str]) -> Section:
    study.prepare_models()
    tabulation = tabulation_of(study)
    keys = asked or tabulation.usual_keys
    of_a_rule = {key for key, metric in study.task.metrics.items() if metric.requires == "rule"}
    slices: list[tuple[str | None, Study, set[str]]] = [(None, study, set())]  # each with the keys that it leaves out
    groupings, new = [GroupResults(own, work) for own in study.by_grouping], new_data_of(study, work)
    in_groups = [key for key in keys if key not in {"n_excluded", "threshold", *of_a_rule}]
    slice_notes: list[str] = []
    if new:
        slices.append((NEW_DATA, new.study, of_a_rule))
        slice_notes.append(f'The group "{NEW_DATA}" is {new.name}{study.words(study.task.on_new_data)}.')
        slice_notes += [note.text for note in new.notes]
    if folds := folds_of(study, work):
        slice_notes.append(
            study.words(
                f'The group "{MEAN_OF_FOLDS}" averages {folds.design}, and the verdict follows its corrected test. '
                "The other results pool all rows: their intervals and tests take the fitted models as given."
            )
        )
    slice_notes += [note.text for note in fold_notes(study, work)]

    def tabulate(work: Work) -> list[Result]:
        means = tabulation_of(study.averaged).means(keys, work) if folds else []
        pooled = [
            result if name is None else result._replace(group=name)
            for name, own, left_out in slices
            for result in tabulation_of(own).results([key for key in keys if key not in left_out], work)
        ]
        changes = [own._replace(group=NEW_DATA) for own in against_the_first_set(study, keys, asked, work)]
        return pooled + changes + means

    work.prepare(study.cohort.sample.rows, study.size, tabulate)
    results = tabulate(work)
    at = next((at for at, result in enumerate(results) if result.group), len(results))
    results[at:at] = [result for own in groupings for result in own.results(in_groups, asked, work)]
    slice_notes[:0] = [note for own in groupings for note in own.notes(asked, work)]
    slice_notes += new_data_remarks(study, work)
    across, on_groups = tabulation.across_groups(asked, work)
    results, slice_notes = _beside_their_groups(results, across), slice_notes + on_groups
    notes = [_with_advice(note, study) for note in study.notes(list(study.subjects.values()), work)]
    notes += [] if asked else tabulation.findings(work)
    remarks = tabulation.remarks([result for result in results if result.group is None], not asked, work)
    if metric := asked_metric(study):
        ranking = rank_models(unwatched, study, metric, work)
        results = [*ranking_results(ranking), *results]
        notes.insert(0, ranking_sentence(ranking, study.setup.method.confidence, study.cohort.sample.n, study.words))
    weak_spots, on_weak_spots = weak_spot_summary(study, work)
    remarks = list(map(study.words.of, remarks))
    notes = list(map(study.words.of, notes + remarks + slice_notes + on_weak_spots))
    return Section(study, tabulation, results, notes, remarks, weak_spots)


def _beside_their_groups(results: list[Result], added: list[Result]) -> list[Result]:
    last = {(own.grouping, own.group, own.versus): at for at, own in enumerate(results)}
    wanted = (last.get((own.grouping, own.group, own.versus), len(results)) for own in added)
    places = [*range(len(results)), *wanted]
    return [own for _, own in sorted(zip(places, results + added, strict=True), key=lambda pair: pair[0])]


def _with_advice(note: Note, study: Study) -> str:
    if note.goal:
        return f"{note.text} For example, give --choose {note.goal}."
    if note.flip is None:
        return note.text
    column = study.cohort.models[note.flip].column.as_read  # options take the names in the file
    verb = "leave out" if column.lower_is_positive else "give"
    name = column.name if re.fullmatch(r"[\w.-]+", column.name) else f'"{column.name}"'
    return f"{note.text} If so, {verb} --lower-is-positive {name}."
