"""Giving a study's models, outcome and classes the names that people see."""

import re
from dataclasses import replace
from functools import partial
from typing import Any

from cutline.errors import CutlineError
from cutline.progress import Progress
from cutline.setup.names import Names
from cutline.setup.setup import Setup
from cutline.study.opening import analyse_ahead
from cutline.study.study import Study
from cutline.text import label_key, listed


def renamed(progress: Progress, study: Study, names: Names) -> Study:
    """The same study in other words. It reads no file."""
    cohort = study.source
    new = analyse_ahead(progress, cohort.dataset.files, study.setup.named(names), cohort).following(study)
    return replace(new, view=replace(new.view, active=_name_under(study.setup, names, study.active.name)))


def _name_under(setup: Setup, names: Names, model: str) -> str:
    """An added model's follows those of its parts."""
    smaller = (own.without_last for own in setup.added if own.kind == "combined")
    if added := next((own for own in (*setup.added, *smaller) if own.name == model), None):
        return added.renamed(partial(_name_under, setup, names)).name
    return names.of(setup.columns.names.column_behind(model))


def refuse_unknown_classes(study: Study) -> None:
    labels = study.source.class_labels
    for label, _ in study.setup.columns.names.classes:
        if label_key(label) not in map(label_key, labels):
            known = f"The classes are {listed(labels, most=50)}." if labels else "A measured value has no classes."
            raise CutlineError(f'There is no class "{label}" to name. {known}')


def as_in_the_file(record: dict[str, Any], setup: Setup) -> dict[str, Any]:
    """A result for a program to read, which no name or unit changes."""
    names, record = setup.columns.names, dict(record)
    if names == Names() and not any(own.title for own in setup.added):
        return record
    if record.get("flagged_when"):
        record["flagged_when"] = _condition_in_the_file(record["flagged_when"], record["model"], setup)
    usual = {own.name: own.renamed(names.column_behind).usual_name for own in setup.added}

    def model(name: str) -> str:
        return usual.get(name) or _name_under(setup, Names(), name)

    for key, behind in (("model", model), ("versus", model), ("class", names.class_behind)):
        if record.get(key):
            record[key] = behind(record[key])
    return record


def _condition_in_the_file(text: str, name: str, setup: Setup) -> str:
    """Of one model, as in "≥ 50 years", or of a pair, as in "Age ≥ 50 years or PSA ≥ 4"."""
    parts = next((own.parts for own in setup.added if own.name == name and not own.is_fitted), ())
    models = [model for model in setup.columns.models if model.name in (name, *parts)]
    for unit in (model.unit for model in models if model.unit):
        text = re.sub(rf"([≥≤<>] \S+) {re.escape(unit)}(?= |$)", r"\1", text)
    if not parts:
        return text
    in_the_file = {model.name: model.as_read.name for model in models}
    shown = "|".join(map(re.escape, in_the_file))
    a_name = rf"(^| or | and )({shown})(?= (?:[≥≤<>] |predicted ))"
    return re.sub(a_name, lambda found: found[1] + in_the_file[found[2]], text)
