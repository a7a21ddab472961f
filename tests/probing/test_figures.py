from itertools import combinations
from unittest.mock import patch

import matplotlib.style
import numpy as np
import pandas as pd
import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.text import Text

from probing.controls import CONTROLS
from probing.overview import CorpusInfo
from probing.report.figures import similarity
from probing.report.figures.plot import FIGURES, collect
from probing.report.figures.style import COLUMN_WIDTH, PALETTE, RC
from probing.report.fonts import add_fallbacks, legible
from probing.report.parts import Plot
from probing.stats.names import PROTO_ROLES, WORD_TASKS
from probing.stats.results import Results, where
from tests.probing.planted_study import ROLES, Planted, knowledge_tables, treebank


def figures_of(study, folder):
    study.analysed(folder)
    found = collect(Results(folder, study.overview))
    return {key: plots for key, items in found.items() if (plots := [item for item in items if isinstance(item, Plot)])}


def drawn_texts(draw, data):
    """The figure, and the box of every text that is really drawn."""
    with matplotlib.style.context(["default", RC]):
        figure = add_fallbacks(draw(data))
        canvas = FigureCanvasAgg(figure)
        canvas.draw()
        with patch.object(Text, "draw", autospec=True) as draw_text:
            canvas.draw()
        texts = dict.fromkeys(call.args[0] for call in draw_text.call_args_list)
        return figure, [(text, text.get_window_extent()) for text in texts if text.get_visible() and text.get_text()]


@pytest.mark.parametrize("layers", [6, 48])
def test_no_text_overlaps_or_leaves_the_column(tmp_path, layers):
    study = Planted(
        tasks=(*WORD_TASKS, *ROLES, *list(PROTO_ROLES)[4:9:4], "nli"),
        variants=CONTROLS,
        shifts={("role.vn", "main"): -layers / 12},
        layers=layers,
        sentences=4,
        seeds=(1, 2),
        encoders=(
            "makers/bert-base-multilingual-cased",
            "/a/folder/with a very long name for a model 1/",
            "/a/folder/with a very long name for a model 2/",
        ),
        tables=knowledge_tables(encoder="makers/bert-base-multilingual-cased"),
        corpora=(treebank(quote=True), treebank("de", "given")),
    )
    figures = figures_of(study, tmp_path)
    assert figures.keys() == FIGURES.keys() - {"rolesets"}
    for plot, *_ in figures.values():
        figure, texts = drawn_texts(plot.draw, plot.data)
        assert figure.get_figwidth() == COLUMN_WIDTH
        assert [text for text, box in texts if not all(figure.bbox.padded(1).contains(*c) for c in box.corners())] == []
        level = [(text, box.padded(-0.5)) for text, box in texts if text.get_rotation() % 90 == 0]
        assert [(one, two) for (one, a), (two, b) in combinations(level, 2) if a.overlaps(b)] == []


def test_figure_2_shows_the_last_epoch_as_a_mean_over_seeds(tmp_path):
    (plot,) = figures_of(Planted(shifts={("role.vn", "main"): -2}, noise=0.001), tmp_path)["mixes"]
    mix = where(plot.data, task="role.vn", side="src")
    assert (mix.weight.sum(), mix.weight @ mix.layer, mix.centre.mean()) == pytest.approx((1, 4.5, 4.5), abs=0.003)
    assert "4.50" in [text.get_text() for text, _ in drawn_texts(plot.draw, plot.data)[1]]


def test_corpora_with_alike_names_do_not_share_files(tmp_path):
    study = Planted(tasks=("pos",), corpora=(CorpusInfo("en.a", "none"), CorpusInfo("en-a", "none")))
    assert len({plot.name for plot in figures_of(study, tmp_path)["mixes"]}) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("words", "expected"),
    [(["$x^$", "\U0010fffd", "a" * 500], {"$x^$", "word 2", "aaaaaa…aaaaa"}), (["cat"] * 80, {"word", "20", "80"})],
)
def test_figure_1_labels_any_sentence(words, expected):
    cells = np.ndindex(2, len(words), len(words))
    data = pd.DataFrame([(layer, i, j, words[i], 1 / (1 + i + j)) for layer, i, j in cells])
    data.columns = ["layer", "i", "j", "word_i", "similarity"]
    assert expected <= {text.get_text() for text, _ in drawn_texts(similarity.draw, data)[1]}


def test_the_formalisms_differ_in_greyscale():
    greys = sorted(np.dot(to_rgb(colour), (0.299, 0.587, 0.114)) for colour in PALETTE[:3])
    assert min(np.diff(greys)) > 0.12


@pytest.mark.filterwarnings("error")
def test_a_script_that_the_font_lacks_is_drawn_in_another_or_spelled_out(tmp_path):
    (plot,) = figures_of(Planted(tasks=("猫\U0010fffd",), sentences=2), tmp_path)["mixes"]
    assert f"{legible('猫')}U+10FFFD src" in [text.get_text() for text, _ in drawn_texts(plot.draw, plot.data)[1]]


def test_checkpoints_are_a_curve_in_the_studys_order(tmp_path):
    steps = ["step1000", "step3000", "step20000"]
    encoders = (*(f"makers/lm@{step}" for step in steps), "makers/other")
    study = Planted(ROLES[:2], encoders=encoders, shifts={(encoders[2], "role.vn", "main"): -3}, sentences=2)
    figures = figures_of(study, tmp_path)
    axes = figures["checkpoints"][0].figure().axes[1]
    assert [label.get_text() for label in axes.get_xticklabels()] == steps
    assert axes.lines[0].get_ydata() == pytest.approx([0, 0, -3 / 12], abs=0.01)
    rows = figures["encoders"][0].figure().axes[0].get_yticklabels()
    assert [label.get_text() for label in rows] == [encoder.removeprefix("makers/") for encoder in encoders]
