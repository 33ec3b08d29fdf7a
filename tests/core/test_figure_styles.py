"""Printed figures as a journal takes them: panels, legends, captions, styles and formats."""

import io
import json
import re
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from matplotlib.colors import to_hex
from PIL import Image
from sklearn.metrics import roc_auc_score

import cutline
from cutline import CutlineError, cli
from cutline.exhibits.catalogue import named_figure
from cutline.exhibits.figure import Axis, Figure, Panels, Patch, Size, Style, log_ticks
from cutline.exhibits.styling import caption_of, styled
from cutline.export import printing
from cutline.export.printing import drawn
from cutline.options import Options
from cutline.progress import unwatched
from cutline.project.style_file import styles_from
from cutline.run import study_of
from cutline.setup.styles import AxisStyle, FigureStyle, Panel, SeriesStyle, Styles
from cutline.work import Work
from support.projects import save_project
from support.tables import counted_by_hand, measured, study

TABLE = study(150)
ODD = r"_$x^2$ <b>&amp; \1 {0}"


@pytest.fixture(scope="module")
def found():
    return study_of([TABLE], Options.of({"truth": "y", "score": ["a", "b"], "threshold": 0.4, "resamples": 0}))


def made(found, kind, series=None, **style):
    figure = named_figure(found, kind, Work())
    return styled(figure, found, Styles(series=series or {}, figures={figure.name: FigureStyle(**style)}))


def ticks(axis):
    return dict(zip((text.get_text() for text in axis.get_ticklabels()), axis.get_ticklocs(), strict=True))


def test_panels_line_up_and_the_legend_lies_inside_where_it_covers_nothing(found):
    panels = Panels([made(found, "roc"), made(found, "decision")])
    canvas = printing.drawn(panels, Size(170))
    first, second = (axes.get_window_extent() for axes in canvas.axes)
    assert (first.width, first.y0, first.y1) == pytest.approx((first.height, second.y0, second.y1))
    assert [text.get_text() for text in canvas.texts] == ["A", "B"]
    for axes, legend in zip(canvas.axes, canvas.legends, strict=True):
        box = legend.get_window_extent()
        assert all(axes.get_window_extent().contains(*corner) for corner in box.corners())
        paths = (line.get_transform().transform_path(line.get_path()) for line in axes.lines)
        assert not any(path.intersects_bbox(box, filled=False) for path in paths)
    whole = canvas.get_tightbbox().transformed(canvas.dpi_scale_trans)
    assert all(canvas.bbox.contains(*corner) for corner in whole.corners())
    assert canvas.legends[0].get_texts()[0].get_text().split()[:3] == [
        "a:",
        "AUC",
        f"{roc_auc_score(TABLE.y, TABLE.a):.3f}",
    ]
    caption = caption_of(panels)
    assert re.search(r"\(A\) ROC.*a at ≥ 0.4; b at ≥ 0.4.*\(B\) Decision", caption)
    assert caption.count(f"{TABLE.y.sum()} of 150") == 1


def test_what_leaves_the_legend_goes_to_the_caption_and_what_is_hidden_leaves_both(found):
    area = f"AUC {roc_auc_score(TABLE.y, TABLE.b):.3f}"
    assert area not in caption_of(made(found, "roc"))
    assert f"b: {area}" in caption_of(made(found, "roc", legend_content="names"))
    assert f"Dashed orange line: b: {area}" in caption_of(made(found, "roc", legend="none"))
    assert not re.search("Marker|chance", caption_of(made(found, "roc", hidden=("markers", "guides"))))
    assert "Beyond the axes: 2 points" in caption_of(made(found, "roc", x=AxisStyle(low=0.9)))


def test_on_other_axes_a_marker_still_lies_where_the_ticks_say(found):
    x, y = AxisStyle(low=0.01, high=1, log=True), AxisStyle(low=0.5, high=1, numbers="fraction")
    (axes,) = printing.drawn(replace(made(found, "roc", x=x, y=y), decimal_mark=","), Size(85)).axes
    across, up = ticks(axes.xaxis), ticks(axes.yaxis)
    tp, fp, fn, tn = counted_by_hand(TABLE.y, TABLE.a, 0.4).values()
    ((x, y),) = next(line for line in axes.lines if line.get_marker() == "o").get_xydata()
    assert 10 ** ((x - across["10%"]) / (across["100%"] - across["10%"]) - 1) == pytest.approx(fp / (fp + tn))
    assert 0.5 + 0.5 * (y - up["0,5"]) / (up["1,0"] - up["0,5"]) == pytest.approx(tp / (tp + fn))
    chance = next(line for line in axes.lines if to_hex(line.get_color()) == "#707070")
    assert np.interp(across["10%"], *chance.get_xydata().T) == pytest.approx(0.1, abs=0.003)


def test_a_style_for_one_models_figure_leaves_the_others_alone(found):
    styles = Styles(figures={"Scores by outcome: a": FigureStyle(x=AxisStyle("Troponin"))})
    labels = [styled(named_figure(found, "scores", Work(), name), found, styles).x.label for name in "ab"]
    assert labels == ["Troponin", "b"]


def test_a_name_changes_only_where_it_is_the_models_and_stays_text(found):
    figure = made(found, "roc", {"a": SeriesStyle(ODD, "#123456", "dotted")}, title=ODD, y=AxisStyle(ODD))
    svg = printing.render(figure, "svg", Size(170))
    assert ("".join(ElementTree.fromstring(svg).itertext()).count(ODD), b"#123456" in svg) == (3, True)
    assert f"Markers: {ODD} at ≥ 0.4; b at" in caption_of(figure)
    risk = study_of([TABLE.rename(columns={"a": "risk"})], Options.of({"truth": "y", "score": "risk", "resamples": 0}))
    figure = made(risk, "calibration", {"risk": SeriesStyle("New")})
    assert (figure.x.label, "by their risk, for New," in caption_of(figure)) == ("Predicted risk", True)


def test_eps_has_the_colours_that_transparency_would_give(caplog):
    def square(left, tone):
        return Patch(np.array([0, 0.5, 0.5, 0]) + left, np.array([0.1, 0.1, 0.9, 0.9]), Style(tone, opacity=0.3))

    figure = Figure("", "", "", Axis("", (0, 1)), Axis("", (0, 1)), [square(0.1, 0), square(0.4, 1)])
    eps = printing.render(figure, "eps", Size(60)).decode("latin-1")
    colours = np.array(re.findall(r"([\d.]+) ([\d.]+) ([\d.]+) setrgbcolor", eps), dtype=float)
    picture = Image.open(io.BytesIO(printing.render(figure, "tiff", Size(60, dpi=100))))
    assert (picture.mode, picture.info["dpi"], caplog.records) == ("RGB", (100, 100), [])
    commonest = [colour for _, colour in sorted(picture.getcolors(9999), reverse=True)[1:4]]
    assert all(np.abs(colours - np.array(own) / 255).max(axis=1).min() < 0.01 for own in commonest)


def test_no_residual_is_out_of_view():
    table = measured(200)
    table.loc[0, "a"] += 5000
    values = study_of([table], Options.of({"task": "regression", "truth": "y", "predicted": "a", "resamples": 0}))
    figure = named_figure(values, "errors", Work())
    assert figure.marks[0].heights.sum() == pytest.approx(1)
    assert "The end bars include 1 outlying residual" in caption_of(figure)


def test_the_command_and_python_give_a_projects_panels_and_lend_its_styles(found, tmp_path, capsys):
    style = FigureStyle("Mine", joined=(Panel("scores", "b"), Panel("incidence")), width=127)
    styles = Styles(dpi=100, figures={"ROC curve": style})
    save_project(unwatched, found.changed(styles=styles), project := tmp_path / "p.cutline")
    assert styles_from(project) == styles
    assert cli.main("figure", ["roc", str(project), "-o", str(tmp_path / "f.tif")]) == 0
    lent = cutline.figure("roc", TABLE, truth="y", score=["a", "b"], threshold=0.4, resamples=0, style=project)
    assert capsys.readouterr().out.strip() == lent.caption
    assert [axes.get_xlabel() for axes in lent.axes] == ["1 − specificity", "b"]
    with Image.open(tmp_path / "f.tif") as picture:
        assert picture.size == pytest.approx(100 * lent.get_size_inches(), abs=1)
        assert picture.width == 500


@pytest.mark.parametrize(
    ("written", "said"),
    [
        ({"figures": {"ROC curve": {"titel": "x"}}}, '"titel"'),
        ({"figures": {"ROC curve": {"x": {"low": 2, "high": 1}}}}, "lower number"),
        ({"series": {"a": {"color": "red"}}}, "#0072b2"),
        ({"dpi": "many"}, "neither a style file"),
    ],
)
def test_a_slip_in_a_style_file_is_named(tmp_path, written, said):
    (path := tmp_path / "s.json").write_text(json.dumps(written))
    with pytest.raises(CutlineError, match=said):
        styles_from(path)


def test_a_percent_axis_keeps_its_minus_sign_unless_it_shows_a_second_class_below_zero():
    def texts(axis):
        figure = Figure("", "", "", Axis("", (0, 1)), axis, [])
        return [own.get_text() for own in drawn(figure, Size(85)).axes[0].get_yticklabels()]

    plain = texts(Axis("", (-0.2, 0.2), "percent"))
    assert plain[0].startswith("−")
    assert texts(Axis("", (-0.2, 0.2), "percent", is_mirrored=True)) == [text.lstrip("−") for text in plain]


@pytest.mark.parametrize(("scores", "span"), [(TABLE.a / 2 - 1, (-1, -0.5)), (10 ** (6 * TABLE.a), (0, 6))])
def test_a_threshold_far_beyond_the_scores_leaves_the_plot_on_the_scores(scores, span):
    options = Options.of({"truth": "y", "score": "a", "threshold": 1e308, "resamples": 0})
    (axes,) = drawn(named_figure(study_of([TABLE.assign(a=scores)], options), "scores", Work()), Size(90)).axes
    assert axes.get_xlim() == pytest.approx(span, abs=(span[1] - span[0]) / 7)


def test_a_log_axis_that_ends_past_the_largest_number_has_ticks():
    assert log_ticks(280, 320) == pytest.approx([10.0**power for power in range(280, 301, 3)])
