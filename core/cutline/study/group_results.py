"""The subgroups' results as one list, for the command line and Python."""

from collections.abc import Sequence

from cutline.errors import CutlineError
from cutline.inference.result import Reason, Result
from cutline.metrics.definition import Metric
from cutline.study.between_groups import Compared, grouping_named, verdict_metric
from cutline.study.slices import groups_of
from cutline.study.study import Study
from cutline.text import listed
from cutline.work import Work

ALL_GROUPS, EACH_OTHER = "all groups", "each other"  # the group and the versus of the test that they differ at all
MOST_IN_FULL = 50  # groups that get every metric unasked
ONLY_A_TEST = Reason("it tests whether the groups differ at all, and estimates nothing")


def refuse_unfit_group_metrics(study: Study) -> None:
    """The main metrics would otherwise take the place of one that the study cannot have, without a word."""
    offered = dict.fromkeys(metric.key for part in study.parts for metric in part.possible_group_metrics)
    for key in study.setup.group_metrics:
        if not study.setup.groupings:
            raise CutlineError("--group-metric needs --group, to name a column.")
        if key not in offered:
            raise CutlineError(f'--group-metric is one of {listed(offered, 99, quote=False)} here; not "{key}".')


class GroupResults:
    """Of the grouping in view."""

    def __init__(self, study: Study, work: Work) -> None:
        groups = groups_of(study, work)
        assert groups is not None
        assert study.grouping is not None
        self.study, self.groups, self.compared = study, groups, Compared.of(study, groups)
        self.studies = self.compared.studies if self.compared else [study.within(own.cohort) for own in groups.groups]
        self.grouping = grouping_named(study)

    def tested(self, asked: Sequence[str]) -> list[Metric]:
        """Those that were asked for, or else those of the subgroups' table."""
        known = self.study.task.metrics
        metrics = [known[key] for key in asked if key in known] if asked else self.study.group_metrics
        return [metric for metric in metrics if metric.requires != "rule"]

    def _is_brief(self, asked: Sequence[str]) -> bool:
        return not asked and len(self.studies) > MOST_IN_FULL

    def results(self, keys: Sequence[str], asked: Sequence[str], work: Work) -> list[Result]:
        """Each group's own results for `keys` and its differences from the reference group; then the overall tests."""
        study, metrics = self.study, self.tested(asked)
        if self._is_brief(asked):
            brief = {*study.task.tabulation_type.COUNTS, "prevalence", *(metric.key for metric in metrics)}
            keys = [key for key in keys if key in brief]

        def tabulate(work: Work) -> dict[str, list[Result]]:
            each = (study.task.tabulation_type(own).results(keys, work) for own in self.studies)
            pairs = zip(self.groups.groups, each, strict=True)
            return {group.name: [one._replace(group=group.name) for one in found] for group, found in pairs}

        work.prepare(max(own.cohort.sample.rows for own in self.studies), study.size, tabulate)
        by_group = tabulate(work)
        tests = []
        if self.compared:
            for one in self.compared.results(metrics, work):
                by_group[one.group or ""].append(one)
            for subject, metric in ((own, metric) for own in study.subjects.values() for metric in metrics):
                test = self.compared.overall(subject.name, metric, work)
                blank = subject.blank(metric)._replace(group=ALL_GROUPS, versus=EACH_OTHER)
                tests.append(blank._replace(p=test.p, method=test.method, reason=test.reason or ONLY_A_TEST))
        return [one._replace(grouping=self.grouping) for own in (*by_group.values(), tests) for one in own]

    def notes(self, asked: Sequence[str], work: Work) -> list[str]:
        notes, metrics = [self.study.words.of(note.text) for note in self.groups.notes], self.tested(asked)
        if self._is_brief(asked):
            notes.append(f"With over {MOST_IN_FULL} groups, each has only the main metrics. --metric gives any other.")
        if self.compared and metrics:
            notes += [note.text for note in self.compared.notes]
            metric = verdict_metric(self.study) if verdict_metric(self.study) in metrics else metrics[0]
            notes += [self.compared.verdict(name, metric, work) for name in self.study.subjects]
        return [f"By {self.grouping}: {note}" if self.grouping else note for note in notes]
