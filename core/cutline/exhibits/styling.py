"""A figure as the user's styles have it."""

from cutline.exhibits.figure import Figure
from cutline.study.study import Study


def styled(figure: Figure, study: Study) -> Figure:
    return figure


def caption_of(figure: Figure) -> str:
    """All that a reader needs beside the picture."""
    return f"{figure.caption} {figure.context}"
