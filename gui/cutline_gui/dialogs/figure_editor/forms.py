"""The editor's fields, a page of them for each tab. Each edits the draft, and is filled from it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QCheckBox, QColorDialog, QFormLayout, QLineEdit, QWidget

from cutline.errors import CutlineError
from cutline.exhibits.figure import COLUMN_MM, PAGE_MM, Figure, Panels, Size, Style
from cutline.exhibits.legend import color_of, part_of
from cutline.exhibits.rescaling import Side, can_be_log, can_be_percent, has_numbers
from cutline.exhibits.styling import Series, has_own_line, series_of, styled
from cutline.export import fonts
from cutline.export.lettering import MM_PER_INCH
from cutline.export.printing import OF_PIXELS
from cutline.palette import COLOR_NAMES
from cutline.setup.styles import CORNERS, DPI, LINES, MILLIMETRES, PARTS, AxisStyle, SeriesStyle
from cutline.text import counted, exact, typed_number
from cutline.vocabulary import Vocabulary
from cutline_gui.dialogs.figure_editor.draft import Draft
from cutline_gui.widgets.basics import STRETCH, Choice, caption, column, holder, label, named, row
from cutline_gui.widgets.fields import WholeNumber

KINDS = {
    "pdf": "PDF (vector)",
    "svg": "SVG (vector, editable)",
    "eps": "EPS (vector)",
    "png": "PNG (pixels)",
    "tiff": "TIFF (pixels)",
}
SLIDE = 250, 125
WIDTHS = {COLUMN_MM: "One column", 120: "One and a half columns", PAGE_MM: "Full page width", SLIDE[0]: "Slide"}
FONT_SIZES = 6, 7, 8, 9, 10, 11, 12, 14, 16, 18, 24
PLACES = {
    "auto": "Where it covers nothing",
    **{corner: corner.capitalize() for corner in CORNERS},
    "below": "Below the plot",
    "right": "Beside the plot",
    "none": "No legend",
}
CONTENTS = {"short": "Names and estimates", "names": "Names only", "full": "Everything that is drawn"}
SHOWN = {
    "bands": "Bands and shaded areas",
    "markers": "Markers on the curves",
    "points": "Points",
    "thresholds": "Lines at thresholds and limits",
    "guides": "Reference lines",
    "spread": "The strip under the plot",
    "labels": "Labels in the plot",
}
OTHER = "other"


def _form(*rows: tuple[str, QWidget]) -> QFormLayout:
    form = QFormLayout(fieldGrowthPolicy=QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setContentsMargins(0, 0, 0, 0)
    for text, field in rows:
        form.addRow(caption(text, field), field)
    return form


def _text(name: str, accessible_name: str, edit: Callable[[str], None], placeholder: str = "") -> QLineEdit:
    field = named(QLineEdit(placeholderText=placeholder, maxLength=300), name, accessible_name)
    field.textEdited.connect(edit)
    return field


def _fill(field: QLineEdit, text: str, is_typing: bool) -> None:
    """What is being typed is left as it is."""
    if not (is_typing and field.hasFocus()) and field.text() != text:
        field.setText(text)
        field.setCursorPosition(0)


def _choice(name: str, edit: Callable[[Any], object], accessible_name: str = "", characters: int = 12) -> Choice:
    choice = Choice(name, accessible_name, characters)
    choice.on_choice(edit)
    return choice


def _tick(text: str, name: str, edit: Callable[[bool], None], accessible_name: str = "") -> QCheckBox:
    box = named(QCheckBox(text), name, accessible_name or text)
    box.clicked.connect(lambda: edit(box.isChecked()))
    return box


class Form(QWidget):
    title: str

    def __init__(self, draft: Draft) -> None:
        super().__init__()
        self.draft = draft

    def fill(self, panels: Panels, size: Size, is_typing: bool) -> None:
        """`panels` are styled."""
        raise NotImplementedError


class PageForm(Form):
    title = "Page"

    def __init__(self, draft: Draft, kind: str) -> None:
        super().__init__(draft)
        self._size = Size(COLUMN_MM)
        self.kind = _choice("figure_format", lambda _: self._show_resolution())
        self._preset = _choice("figure_preset", self._choose_width)
        self._across = self._number("figure_width", MILLIMETRES, " mm", lambda mm: draft.set_page(width=mm))
        self._down = self._number("figure_height", MILLIMETRES, " mm", lambda mm: draft.set_page(height=mm))
        self._fits = _tick(
            "Fit",
            "figure_fit",
            lambda on: draft.set_page(height=None if on else self._down.value()),
            "Fit the height to the figure",
        )
        self._dpi = self._number("figure_dpi", DPI, " dpi", lambda dpi: draft.set(replace(draft.styles, dpi=dpi)))
        self._columns = _choice("figure_columns", lambda count: draft.set_page(columns=count, height=None))
        self._font = _choice("figure_font", lambda font: draft.set(replace(draft.styles, font=font)))
        self._points = _choice("figure_font_size", lambda points: draft.set(replace(draft.styles, font_size=points)))
        self._pixels = label(role="muted", wrap=True)
        self._form = _form(
            ("&Size", self._preset),
            ("&Width", self._across),
            ("In a &row", self._columns),
            ("F&ont", self._font),
            ("Font si&ze", self._points),
            ("&Format", self.kind),
            ("Reso&lution", self._dpi),
        )
        self._form.insertRow(2, caption("&Height", self._down), row(self._down, self._fits, stretch=[1]))
        self.setLayout(column(self._form, self._pixels, STRETCH))
        self.setTabOrder(self._across, self._down)
        self.setTabOrder(self._down, self._fits)
        self.kind.offer(KINDS, kind if kind in KINDS else "pdf")

    def _number(self, name: str, ends: tuple[int, int], unit: str, edit: Callable[[int], None]) -> WholeNumber:
        field = WholeNumber(name, *ends)
        field.setSuffix(unit)
        field.valueChanged.connect(edit)
        return field

    def _choose_width(self, width: int) -> None:
        if width:
            is_slide = width == SLIDE[0] and not self.draft.first.y.opposite
            self.draft.set_page(width=width, height=SLIDE[1] if is_slide else None)

    def fill(self, panels: Panels, size: Size, is_typing: bool) -> None:
        styles, count, self._size = self.draft.styles, len(panels.figures), size
        self._preset.offer(WIDTHS | {0: "Other"}, size.width if size.width in WIDTHS else 0)
        for field, value in ((self._across, size.width), (self._dpi, size.dpi)):
            with QSignalBlocker(field):
                field.setValue(round(value))
        self._fits.setChecked(size.height is None)
        self._columns.offer(
            {None: "As suits them"} | {at: counted(at, "panel") for at in range(1, count + 1)}, panels.columns
        )
        self._form.setRowVisible(self._columns, count > 1)
        families = {"": f"Usual ({fonts.family_for('')})"} | {name: name for name in fonts.installed()}
        self._font.offer(
            families | {styles.font: families.get(styles.font, f"{styles.font} (not installed)")}, styles.font
        )
        sizes = sorted({*FONT_SIZES, styles.font_size or FONT_SIZES[0]})
        self._points.offer(
            {None: f"Usual ({size.points:.0f} pt)"} | {own: f"{own:g} pt" for own in sizes}, styles.font_size
        )
        self.show_height(size.height or self._down.value())

    def show_height(self, height: float) -> None:
        with QSignalBlocker(self._down):
            self._down.setValue(round(height))
        self._show_resolution()

    def _show_resolution(self) -> None:
        has_pixels = self.kind.value in OF_PIXELS
        self._form.setRowVisible(self._dpi, has_pixels)
        across, down = (int(mm * self._size.dpi / MM_PER_INCH) for mm in (self._size.width, self._down.value()))
        self._pixels.setText(f"{across:,} × {down:,} pixels" if has_pixels else "Sharp at any size, with real text.")


class AxisFields(QWidget):
    def __init__(self, draft: Draft, side: Side, title: str) -> None:
        super().__init__()
        self._draft, self._side, self._is_percent = draft, side, False
        self._label = _text(f"figure_{side}_label", f"{title}: label", self._relabel, "No label")
        self._ends = {
            end: _text(f"figure_{side}_{end}", f"{title}: {word}", lambda _: self._set_range())
            for end, word in (("low", "from"), ("high", "to"))
        }
        self._percent = _tick("Percent", f"figure_{side}_percent", self._set_percent, f"{title}: percent")
        self._log = _tick("Log scale", f"figure_{side}_log", self._set_log, f"{title}: log scale")
        self._unit, self._error = label(), named(label(role="warning", wrap=True), f"figure_{side}_error")
        self._range = holder(row(label("From"), self._ends["low"], label("to"), self._ends["high"], self._unit))
        ticks = row(self._percent, self._log, STRETCH, spacing=16)
        self.setLayout(column(label(title, bold=True), self._label, self._range, self._error, ticks, spacing=6))

    @property
    def _style(self) -> AxisStyle:
        style: AxisStyle = getattr(self._draft.style, self._side)
        return style

    def _set(self, typing: str | None = None, **changes: Any) -> None:
        self._draft.set_style(typing and (self._side, typing), **{self._side: replace(self._style, **changes)})

    def _relabel(self, text: str) -> None:
        self._set("label", label=None if text == getattr(self._draft.figure, self._side).label else text)

    def _set_percent(self, is_on: bool) -> None:
        wanted = "percent" if is_on else "fraction"
        self._set(numbers="" if is_on == getattr(self._draft.figure, self._side).is_percent else wanted)

    def _set_log(self, is_on: bool) -> None:
        self._set(log=None if is_on == (getattr(self._draft.figure, self._side).scale == "log") else is_on)

    def _set_range(self) -> None:
        typed = {end: field.text().strip().removesuffix("%") for end, field in self._ends.items()}
        unit = "%" if self._is_percent else ""
        try:
            self._set("range", **{end: typed_number(text + unit) if text else None for end, text in typed.items()})
        except CutlineError as error:
            self._say(error.cause)
        else:
            self._check_range()

    def _check_range(self) -> None:
        """An end that the figure has passed over must not seem to be in force."""
        axis = getattr(styled(self._draft.figure, self._draft.study, self._draft.styles), self._side)
        ends = [end for end in (self._style.low, self._style.high) if end is not None]
        if axis.scale == "log" and any(end <= 0 for end in ends):
            self._say("A log scale starts above 0.")
        elif any(float(axis.place(end)) not in axis.span for end in ends if end > 0 or not axis.has_strip):
            self._say("That leaves nothing between the two ends.")
        else:
            self._say("")

    def _say(self, text: str) -> None:
        self._error.setText(text)
        self._error.setVisible(bool(text))

    def fill(self, shown: Figure, is_typing: bool) -> None:
        axis, usual = getattr(shown, self._side), getattr(self._draft.figure, self._side)
        self._is_percent, factor = axis.is_percent, 100 if axis.is_percent else 1
        _fill(self._label, axis.label, is_typing)
        self._range.setVisible(has_numbers(usual))
        self._unit.setText("%" if axis.is_percent else "")
        for end, field in self._ends.items():
            value = getattr(self._style, end)
            field.setPlaceholderText("auto")
            _fill(field, "" if value is None else exact(float(f"{factor * value:.12g}")), is_typing)
        self._percent.setVisible(can_be_percent(usual))
        self._percent.setChecked(axis.is_percent)
        self._log.setVisible(can_be_log(self._draft.figure, self._side))
        self._log.setChecked(axis.scale == "log")
        if is_typing:
            return
        if has_numbers(usual):
            self._check_range()
        else:
            self._say("")


class AxesForm(Form):
    title = "Axes"

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._title = _text("figure_title", "Title", lambda text: draft.set_style("title", title=text), "No title")
        self._axes = AxisFields(draft, "x", "Horizontal axis"), AxisFields(draft, "y", "Vertical axis")
        title = column(label("Title", bold=True), self._title, spacing=6)
        self.setLayout(column(title, *self._axes, STRETCH, spacing=16))

    def fill(self, panels: Panels, size: Size, is_typing: bool) -> None:
        _fill(self._title, self.draft.style.title, is_typing)
        for fields in self._axes:
            fields.fill(panels.figures[self.draft.chosen], is_typing)


class SeriesFields(QWidget):
    def __init__(self, draft: Draft, at: int) -> None:
        super().__init__()
        self._draft, self._key = draft, ""
        self._name = _text(
            f"figure_name_{at}", "", lambda text: draft.set_series(self._key, self._key, name=text.strip())
        )
        self._color = _choice(f"figure_color_{at}", self._set_color, characters=6)
        self._line = _choice(f"figure_line_{at}", lambda line: draft.set_series(self._key, line=line), characters=6)
        self.setLayout(column(self._name, row(self._color, self._line), spacing=4))

    def _set_color(self, color: str) -> None:
        if color != OTHER:
            self._draft.set_series(self._key, color=color)
            return
        picker = named(QColorDialog(self), "figure_color_picker")
        picker.colorSelected.connect(lambda picked: self._draft.set_series(self._key, color=picked.name()))
        picker.rejected.connect(self._draft.changed)
        picker.finished.connect(picker.deleteLater)
        picker.open()

    def fill(self, series: Series, shown: Figure, is_typing: bool) -> None:
        self._key, style = series.key, self._draft.styles.series.get(series.key, SeriesStyle())
        for field, what in ((self._name, "Name"), (self._color, "Colour"), (self._line, "Line")):
            field.setAccessibleName(f"{what} of {series.name}")
        self._name.setPlaceholderText(series.name)
        _fill(self._name, style.name or series.name, is_typing)
        color = color_of(shown, Style(series.tone))
        colors = COLOR_NAMES | {color: COLOR_NAMES.get(color, color)}
        self._color.offer(colors | {OTHER: "Other…"}, color)
        for at, own in enumerate(colors):
            swatch = QPixmap(12, 12)
            swatch.fill(QColor(own))
            self._color.setItemIcon(at, QIcon(swatch))
        self._line.offer({"": "Usual line"} | {name: name.capitalize() for name in LINES}, style.line)
        self._line.setVisible(has_own_line(self._draft.figure, series))


class LinesForm(Form):
    title = "Lines"

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._rows: list[SeriesFields] = []
        self._list, self._hint = column(spacing=14), label(role="muted", wrap=True)
        self.setLayout(column(self._list, self._hint, STRETCH, spacing=12))

    def fill(self, panels: Panels, size: Size, is_typing: bool) -> None:
        series = series_of(self.draft.figure, self.draft.study)
        while len(self._rows) < len(series):
            self._rows.append(SeriesFields(self.draft, len(self._rows)))
            self._list.addWidget(self._rows[-1])
        for at, fields in enumerate(self._rows):
            fields.setVisible(at < len(series))
        for fields, own in zip(self._rows, series, strict=False):
            fields.fill(own, panels.figures[self.draft.chosen], is_typing)
        self._hint.setText("These hold for every figure." if series else "This figure has no lines to name or colour.")


class LegendForm(Form):
    title = "Show"

    def __init__(self, draft: Draft) -> None:
        super().__init__(draft)
        self._place = _choice("figure_legend", lambda place: draft.set_style(legend=place))
        self._content = _choice("figure_legend_content", lambda content: draft.set_style(legend_content=content))
        words = draft.study.words if draft.study else Vocabulary.MODEL
        self._parts = {
            part: _tick(words(SHOWN[part]), f"figure_show_{part}", partial(self._show, part)) for part in PARTS
        }
        hint = label("What the legend leaves out goes into the caption.", "muted", wrap=True)
        form = _form(("&Legend", self._place), ("&With", self._content))
        self.setLayout(column(column(form, hint), column(*self._parts.values()), STRETCH, spacing=18))

    def _show(self, part: str, is_shown: bool) -> None:
        hidden = set(self.draft.style.hidden) - {part} if is_shown else {*self.draft.style.hidden, part}
        self.draft.set_style(hidden=tuple(own for own in PARTS if own in hidden))

    def fill(self, panels: Panels, size: Size, is_typing: bool) -> None:
        style, figure = self.draft.style, self.draft.figure
        self._place.offer(PLACES, style.legend)
        self._content.offer(CONTENTS, style.legend_content)
        self._content.setEnabled(style.legend != "none")
        present = {part_of(figure, mark) for mark in figure.marks}
        for part, box in self._parts.items():
            box.setVisible(part in present)
            box.setChecked(part not in style.hidden)
