"""A ranking as a sentence, and as results for the command line."""

from itertools import pairwise

from cutline.inference.result import Reason, Result
from cutline.study.ranking import Ranking
from cutline.study.wording import value_text
from cutline.text import counted, level, listed
from cutline.vocabulary import Vocabulary, phrase


def ranking_sentence(ranking: Ranking, confidence: float, shown_cases: int, words: Vocabulary) -> str:
    """`shown_cases` is the number of cases behind the study's other results."""
    metric, ranked = ranking.metric, [own for own in ranking.standings if own.rank]
    subject = words(f"On {metric.in_sentence}") + (f" (mean of {ranking.folds})" if ranking.folds else "")
    if not ranked:
        return f"{subject} there is no ranking: {words.of(ranking.standings[0].result.reason)}."
    if len(ranked) == 1:
        return f"{subject}, only {ranked[0].name} has a figure, so there is nothing to rank."
    first, n = [own.name for own in ranked if own.rank == 1], ranked[0].sample.n
    figure, rivals = value_text(metric, ranked[0].result, n), sum(bool(own.could_be_best) for own in ranked)
    if len(first) == len(ranked):
        return f"{subject}, " + words(f"all {len(ranked)} models tie at {figure}.")
    place = "comes first" if len(first) == 1 else "share first place"
    lead = f"{listed(first, 3, quote=False)} {place} ({figure})"
    sure = f"be the best ({level(confidence)} confidence)"
    if ranking.no_set:
        rest = f"but there is no telling which could be the best, because {words.of(ranking.no_set)}"
    elif len(ranked) == 2:
        rest = words(f"and the other cannot {sure}" if rivals == 1 else f"but either model could {sure}")
    elif rivals == len(first):
        rest = words(f"and no other of the {len(ranked)} models could {sure}")
    else:
        which = f"all {rivals}" if rivals == len(ranked) else f"{rivals} of the {len(ranked)}"
        rest = words(f"but {which} models could {sure}")
    remarks = "the winner's own figure flatters it, since it was picked on these cases."
    if any(later.could_be_best and not own.could_be_best for own, later in pairwise(ranked)):
        remarks += " A model that differs from the first less predictably can stay in with a worse figure."
    if lacking := len(ranking.standings) - len(ranked):
        remarks += f" Not ranked, for want of a figure: {counted(lacking, 'model')}."
    if shown_cases != n:
        remarks += f" This is on the {counted(n, 'case')} that every model has."
    return f"{subject}, {lead}, {rest}; {words(remarks)}"


def ranking_results(ranking: Ranking) -> list[Result]:
    origin = f"by {ranking.metric.key}" + (", mean of folds" if ranking.folds else "")
    results = []
    for own in ranking.standings:
        undefined = (
            None if own.rank else Reason(phrase(ranking.metric.key + " is undefined: {why}", why=own.result.reason))
        )
        could = None if own.could_be_best is None else int(own.could_be_best)
        results += [
            Result(own.name, "rank", own.rank, reason=undefined, origin=origin),
            Result(own.name, "could_be_best", could, reason=undefined or ranking.no_set, origin=origin),
        ]
    return results
