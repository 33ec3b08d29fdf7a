"""Copying the active model's rule."""

from functools import partial
from typing import cast

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu

from cutline.errors import CutlineError
from cutline.tasks.binary.decisions import rules_of
from cutline.tasks.binary.study import BinaryStudy
from cutline_gui.state import State


def offer_rules(menu: QMenu, state: State) -> None:
    for kind, title in (("text", "As text"), ("json", "As JSON"), ("sql", "As SQL")):
        menu.addAction(title, partial(_copy, state, kind))


def _copy(state: State, kind: str) -> None:
    study = state.study
    try:
        QGuiApplication.clipboard().setText(rules_of(cast(BinaryStudy, study), kind, [study.active.name]))
        state.outputs.say(f"Copied the rule of {study.active.name}.")
    except CutlineError as error:
        state.outputs.say(error.cause)
