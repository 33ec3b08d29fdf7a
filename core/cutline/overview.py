"""The compact comparison that the table format leads with."""

from cutline.inference.result import MEAN_OF_FOLDS, Result
from cutline.study.summary import Section
from cutline.study.tabulation import RANKS
from cutline.study.wording import p_text, value_text, with_interval
from cutline.text import count_text, listed
from cutline.vocabulary import Vocabulary

SIDE_BY_SIDE = 4  # the most models that get a column each

Table = list[list[str]]


def overview(section: Section, group: str | None) -> Table:
    """The main metrics of one group's results, with a row of headings. Empty where it has none."""
    study, n = section.study, section.study.cohort.sample.n
    results = [r for r in section.results if r.group == group and not (r.zone or r.of_class)]
    found = {(r.model, r.metric): r for r in results if r.versus is None}
    if group == (MEAN_OF_FOLDS if section.has_folds else None):  # the ranks stand beside the results that they follow
        found |= {(r.model, r.metric): r for r in section.results if r.metric in RANKS}
    else:
        found = {key: result for key, result in found.items() if result.metric not in RANKS}
    names = [subject.name for subject in study.compared]
    ranks = {name: rank.value for name in names if (rank := found.get((name, "rank"))) and rank.value}
    names.sort(key=lambda name: ranks.get(name, len(ranks) + 1))
    is_across = len(names) <= SIDE_BY_SIDE

    def line(heading: str, texts: dict[str, str]) -> Table:
        return [[heading, *(texts.get(name, "") for name in names)]] if texts else []

    def each(key: str) -> dict[str, Result]:
        return {name: found[name, key] for name in names if (name, key) in found}

    metrics = [metric for metric in dict.fromkeys([study.deciding_metric, *study.main_metrics]) if each(metric.key)]
    if not metrics:
        return []
    could = {name: "yes" if one.value else "no" for name, one in each("could_be_best").items() if one.value is not None}
    lines = line("Rank", {name: f"{rank:g}" for name, rank in ranks.items()}) + line("Could be best", could)
    for metric in metrics:
        show = with_interval if is_across or metric is metrics[0] else value_text
        lines += line(study.words(metric.short), {name: show(metric, one, n) for name, one in each(metric.key).items()})
    if is_across:
        first, reference = metrics[0], study.reference.name
        differences = {r.model: r for r in results if r.versus == reference and r.metric == first.key}
        texts = {name: with_interval(first, one, n) for name, one in differences.items()}
        lines += line(study.words(f"Difference in {first.short}"), texts and {reference: "reference", **texts})
        lines += line("  Holm's p", {name: study.words(p_text(one)) for name, one in differences.items()})
        if group is not None:
            lines += line(
                study.words("Cases"), {k: count_text(r.value, n) for k, r in each("n").items() if r.value is not None}
            )
    elif group is None:
        conditions = {name: section.tabulation.about(one)["flagged_when"] for name, one in each("threshold").items()}
        lines += line(study.words("Flagged when"), {name: text for name, text in conditions.items() if text})
    table = [["", *names], *lines]
    return table if is_across else [list(row) for row in zip(*table, strict=True)]


def without_each_rule(statements: list[str], names: list[str], words: Vocabulary) -> list[str]:
    """Where models have a rule in common, one sentence says it. The table has the thresholds."""
    alike: dict[str, list[str]] = {}
    others = []
    for text in statements:
        if name := next((name for name in names if text.startswith(f"{name} {words('flags a case when')} ")), None):
            alike.setdefault(text.removeprefix(name), []).append(name)
        else:
            others.append(text)
    if len(alike) == 1:
        return [*others, words("Each model") + next(iter(alike))]
    return [
        *others,
        *(f"{'Each of ' if len(own) > 1 else ''}{listed(own, 3, quote=False)}{rule}" for rule, own in alike.items()),
    ]
