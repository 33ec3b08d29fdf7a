"""The matrix of true by predicted classes, as a heat map whose cells list their cases."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QResizeEvent

from cutline.exhibits.matrix import briefly
from cutline.exhibits.sheet import Item, Sheet, text_of
from cutline_gui import theme
from cutline_gui.views.matrix import count_tip
from cutline_gui.widgets.cells import Align, Cell, Look
from cutline_gui.widgets.grid import Grid

LEAST_ROW = 0.85  # in lines; with less room than this for each class, the matrix scrolls
TWO_LINES = 1.9


class ClassMatrix(Grid):
    def __init__(self) -> None:
        super().__init__("class_matrix", "Confusion matrix: true classes down, predicted classes across", ruled=False)
        self._sheet: Sheet | None = None
        self._about: object = None
        self._drawn: object = None

    def show_sheet(self, make: Callable[[], Sheet | None], about: object) -> None:
        """A `confusion_sheet`. It may be large, and is made again only when it is `about` something else."""
        if about != self._about or self._sheet is None:
            self._sheet, self._about, self._drawn = make(), about, None
        if self._sheet is None:
            self.fill([[Cell("Drawing…", look="muted")]], [-1], [-1])
        self._redraw()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._redraw()

    def _redraw(self) -> None:
        if self._sheet and (wanted := (self._about, self.size(), theme.colors())) != self._drawn:
            self._drawn = wanted
            self._draw(self._sheet)

    def _draw(self, sheet: Sheet) -> None:
        classes, width = [text_of(name) for name in sheet.headings[1:-1]], self.painter.width
        items = [[item for item in row if isinstance(item, Item)] for row in sheet.rows[: len(classes) + 1]]
        names = min(max(width(name, "plain") for name in (*classes, "Total", "Truth")), self.width() / 5, 150)
        totals = max(width(text, "muted") for text in ("Total", items[-1][-1].text))
        room = (self.width() - names - totals - 12) / len(classes)
        is_brief = width(max((item.text for line in items for item in line[:-1]), key=len), "small") > room + 6
        texts = [[*(briefly(item) if is_brief else item.text for item in line[:-1]), line[-1].text] for line in items]
        upright = room < 60 and max(width(name, "muted") for name in classes) > room + 4
        level_heading = 2.3 if room >= 60 else 1.5
        heading = min(names / self.line, 5) if upright else level_heading
        height = (self.height() / self.line - heading) / (len(classes) + 1)
        look: Look = "small" if room < 48 or height < 1.3 else "strong"
        if is_brief or height < 1:
            look = "tiny"
        beside: Look = "small" if look == "strong" else look
        widest = width(max((item.detail for line in items for item in line), key=len), "detail")
        has_room_for_details = height >= TWO_LINES and widest <= room + 6
        rows = []
        for true, name in enumerate(classes):
            cells = [
                Cell(
                    text,
                    item.detail if has_room_for_details else "",
                    look if item.value or look != "strong" else "muted",
                    tint="right" if item.is_right else "wrong",
                    strength=item.strength,
                    action=item.action,
                    tip=partial(count_tip, item),
                )
                for item, text in zip(items[true][:-1], texts[true], strict=False)
            ]
            title = Cell(name, look="plain" if look == "strong" else look, align="left", wraps=True)
            rows.append([title, *cells, Cell(texts[true][-1], look=beside, action=items[true][-1].action)])
        rows.append([Cell("Total", look="muted", align="left"), *(Cell(text, look=beside) for text in texts[-1])])
        across: Align = "left" if upright else "centre"
        headings = [
            Cell("Truth", look="muted", align="left"),
            *(
                Cell(name, look=beside if upright else "muted", align=across, upright=upright, wraps=True)
                for name in classes
            ),
            Cell("Total", look="muted"),
        ]
        heights = [*[-1.0 if height >= LEAST_ROW else LEAST_ROW] * len(classes), min(max(height, LEAST_ROW), 1.6)]
        self.fill(
            rows, [names / self.line, *[-1.0] * len(classes), (totals + 10) / self.line], heights, headings, heading
        )
