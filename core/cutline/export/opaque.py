"""For EPS, which has no transparency: each translucent thing takes the colour that it would have shown."""

from copy import copy
from itertools import combinations
from typing import Any

import numpy as np

WHITE = np.ones(3)


def _over(color: Any, alpha: float, ground: Any = WHITE) -> Any:
    from matplotlib.colors import to_rgb

    return alpha * np.array(to_rgb(color)) + (1 - alpha) * ground


def make_opaque(canvas: Any) -> None:
    from matplotlib.lines import Line2D
    from matplotlib.patches import Patch

    for axes in canvas.axes:
        _mix_overlaps(axes)
        if axes.patches:
            for image in list(axes.images):
                _lift(axes, image)
    for artist in canvas.findobj(lambda own: isinstance(own, Line2D | Patch) and (own.get_alpha() or 1) < 1):
        alpha = artist.get_alpha()
        artist.set_alpha(None)
        if isinstance(artist, Line2D):
            artist.set_color(_over(artist.get_color(), alpha))
            artist.set_zorder(artist.get_zorder() - 0.1)  # it would now hide what it let through
            if artist.get_marker() == "o":  # a rim tells apart the points that overlap
                artist.set(markerfacecolor=artist.get_color(), markeredgecolor="white", markeredgewidth=0.15)
        elif artist.get_hatch():
            artist.set(edgecolor=_over(artist.get_edgecolor(), alpha), zorder=artist.get_zorder() + 0.01)
            artist.set_hatchcolor(artist.get_edgecolor())
        else:
            artist.set_color(_over(artist.get_facecolor(), alpha))


def _mix_overlaps(axes: Any) -> None:
    """Where areas overlap, the upper is drawn again within the lower, in the colour of both."""
    areas = [own for own in axes.patches if (own.get_alpha() or 1) < 1 and not own.get_hatch()]
    for lower, upper in combinations(sorted(areas, key=lambda own: own.get_zorder()), 2):
        if lower.get_extents().overlaps(upper.get_extents()):
            both = copy(upper)
            both.set_alpha(None)
            both.set_color(
                _over(upper.get_facecolor(), upper.get_alpha(), _over(lower.get_facecolor(), lower.get_alpha()))
            )
            axes.add_artist(both)
            both.set_clip_path(lower.get_path(), lower.get_transform())


def _lift(axes: Any, image: Any) -> None:
    """A density goes above the bands that would hide it, with holes where it is empty."""
    values, (left, right, bottom, top) = image.get_array(), image.get_extent()
    edges = np.linspace(left, right, values.shape[1] + 1), np.linspace(bottom, top, values.shape[0] + 1)
    axes.pcolor(*edges, np.ma.masked_equal(values, 0), cmap=image.get_cmap(), vmin=0, vmax=1, zorder=1.5)
    image.remove()
