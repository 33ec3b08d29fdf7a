"""The vocabulary is proposed from the data, changes what people read, and nothing that programs do."""

import numpy as np
import pytest

from cutline.options import Options
from cutline.output import as_csv, as_table
from cutline.plan_run import run_plan
from cutline.progress import unwatched
from cutline.run import study_of
from cutline.study.summary import summarise
from cutline.tasks.binary.decisions import rules_of
from cutline.tasks.typed_counts import study_of_counts
from cutline.vocabulary import Vocabulary, joined, phrase
from support.projects import save_project
from support.words import NAMED, OPTIONS, clinic, strays

TEST, MODEL = Vocabulary.TEST, Vocabulary.MODEL


def opened(table=None, **options):
    return study_of([clinic() if table is None else table], Options.of(OPTIONS | options))


@pytest.mark.parametrize(
    ("columns", "options", "expected"),
    [
        ({}, {}, TEST),
        ({"wells_score": np.arange(90) % 7}, {"score": "wells_score"}, TEST),
        ({"swab": np.where(np.arange(90) % 2, "ill", "well")}, {"score": (), "predicted": "swab"}, TEST),
        ({"crp": np.linspace(0.1, 0.9, 90)}, {"not_risk": "crp"}, TEST),
        ({"crp": np.linspace(0.1, 0.9, 90)}, {}, MODEL),
        ({"crp": np.linspace(-2, 2, 90)}, {}, MODEL),
        ({"svm": np.arange(90)}, {"score": "svm"}, MODEL),
        ({"loan_amount": np.arange(90)}, {}, MODEL),
        ({"round": np.arange(90) % 4}, {"fold": "round"}, MODEL),
        ({"days": np.arange(90) + 1}, {"time": "days", "horizon": 50}, MODEL),
        ({}, {"vocabulary": "model"}, MODEL),
    ],
)
def test_the_data_propose_a_vocabulary(columns, options, expected):
    assert opened(clinic().assign(**columns), **options).words is expected


def test_typed_counts_are_a_test_and_a_large_table_is_not():
    assert study_of_counts(["ill", "well"], [[8, 2], [3, 20]], False, Options().method()).words is TEST
    assert opened(clinic().sample(10_001, replace=True, random_state=1)).words is MODEL


def test_a_filter_does_not_change_the_proposal():
    assert opened(where="crp<0.9", score="crp").words is TEST  # what is left would pass for risks


def test_only_own_text_is_turned():
    reason = phrase("no case of {name} is flagged", name="Model {A}")
    both = joined("; ", ["Threshold clinic", phrase("Flag a case when {why}", why=reason)])
    assert both == MODEL.of(both) == "Threshold clinic; Flag a case when no case of Model {A} is flagged"
    assert TEST.of(both) == "Threshold clinic; The result is positive when no participant of Model {A} tests positive"
    assert TEST.of("Model A") == "Model A"
    assert TEST("A positive case, in a case-control study, with --threshold MODEL=X") == (
        "An affected participant, in a case-control study, with --threshold MODEL=X"
    )


def test_the_table_follows_the_vocabulary_and_results_for_programs_do_not():
    options = {"either": "troponin,crp", "combine": "troponin,crp", "group": "site", "split": "seen>=2021-09-01"}
    options |= NAMED | {"choose": "ppv=0.5", "rank_by": "roc_auc", "fairness": True, "weak_spots": True}
    for_programs = []
    for words in Vocabulary:
        study = opened(**options, vocabulary=words)
        summary = summarise(unwatched, study)
        text = as_table(summary) + rules_of(study, "text")
        found = strays([" ".join(text.split())], words)
        assert not found, "\n".join(found)
        assert all(name in text for name in ("Model A or Flagged cases", "case of flags", "Threshold clinic"))
        for_programs.append([as_csv(summary), rules_of(study, "json"), rules_of(study, "sql")])
    assert for_programs[0] == for_programs[1]


def test_a_plan_speaks_like_its_pilot():
    plan = run_plan("compare", "roc_auc", {}, [clinic()], Options.of(OPTIONS))
    assert "with both tests applied to each participant" in plan.sentence
    assert strays([plan.sentence, *plan.notes], TEST) == []


@pytest.mark.parametrize("chosen", [None, MODEL])
def test_a_project_keeps_the_choice(tmp_path, chosen):
    clinic().to_csv(source := tmp_path / "clinic.csv", index=False)
    save_project(unwatched, opened(source, vocabulary=chosen), path := tmp_path / "clinic.cutline")
    reopened = study_of([path], Options())
    assert (reopened.setup.vocabulary, reopened.words) == (chosen, chosen or TEST)
    assert study_of([path], Options.of({"vocabulary": "test"})).words is TEST
