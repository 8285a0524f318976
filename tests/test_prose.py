"""Computed sentences and summaries say what the numbers say, whichever way those fall."""

import numpy as np
import pandas as pd
import pytest

from askew.compat.orientation import prose, readings, tables
from askew.compat.orientation.charts.bars import by_fully_seen, summarise
from askew.compat.orientation.grid import Study
from askew.compat.orientation.pattern import Pattern
from askew.orientation.setup import Condition, Setup


def table(*rows):
    return pd.DataFrame(
        rows, columns=["Experiment", "N", "Repeat", "value", "undertrained"]
    ).assign(Seed="α̂")


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([1, 2, 3], "rises at every step"),
        ([2, 1], "falls"),
        ([1, 3, 2], "moves both ways"),
        ([1, 1], "stays level"),
        ([1, 1, 2], "rises or stays level"),
    ],
)
def test_the_course_of_a_trend(values, words):
    assert prose.course(values) == words


def test_a_band_must_beat_both_chance_and_the_holes():
    assert Pattern(near=1, band=0.3, holes=0.01, chance=0.02).band_stands_out
    assert not Pattern(near=1, band=0.03, holes=0, chance=0.02).band_stands_out
    assert not Pattern(near=1, band=0.3, holes=0.2, chance=0.02).band_stands_out


def test_the_scale_note_follows_the_parameters():
    assert "Nothing is smaller" in prose.scale_note(Setup("paper")).text
    note = prose.scale_note(Setup("paper", image_size=64)).text
    assert "64 px" in note and "narrow" not in note
    assert "lasts 3 to 6 epochs" in prose.scale_note(Setup("paper", epochs=3)).text
    assert "lasts 3 epochs" in prose.scale_note(Setup("small", epochs=3)).text
    note = readings.scale_note("a/b", Study(Setup("smoke"), [Condition("beta", "car")])).text
    assert (
        "4 of this page's 4" in note and "./run --scale smoke --only a/b -p whole_grid=true" in note
    )


def test_bars_have_a_spread_only_over_repeats_and_mark_what_is_missing():
    rows = table(
        ("A", 10, 1, 0.1, False),
        ("A", 10, 2, 0.3, False),
        ("A", 20, 1, 0.5, True),
        ("A", 30, np.nan, np.nan, False),
        ("A", 40, 1, np.nan, False),
    )
    summary = summarise(rows, ["N"])
    assert list(summary.label) == ["n = 2", "undertrained", "not run", "undefined"]
    assert summary.sd[0] == pytest.approx(0.141) and summary.sd[1:].isna().all()


def test_a_grid_of_bars_has_no_gap():
    rows = table(("A", 10, 1, 0.1, False), ("B", 10, 1, 0.2, False)).assign(Seed=["α̂", "γ̂"])
    panels = by_fully_seen(rows, "title").data.fillna({"mean": -1})
    assert panels[["Experiment", "Seed", "mean"]].values.tolist() == [
        ["A", "α̂", 0.1],
        ["A", "γ̂", -1],
        ["B", "α̂", -1],
        ["B", "γ̂", 0.2],
    ]


def test_growth_counts_only_conditions_with_both_ends():
    rows = table(
        ("A", 10, 1, 0.1, False),
        ("A", 40, 1, 0.3, False),
        ("B", 10, 1, 0.3, False),
        ("B", 40, 1, 0.2, False),
        ("C", 40, 1, 0.9, False),
    )
    sentence = readings.growth(rows, "it")
    assert all(part in sentence for part in ("rises in 1 of 2", "+0.20 for A", "-0.10 for B"))
    assert "no trend" in readings.growth(rows[rows.N == 40], "it")


def test_two_clusters_correlate_overall_but_not_within():
    rows = pd.DataFrame(
        {
            "x": [0, 1, 2, 10, 11, 12],
            "y": [2, 1, 0, 12, 11, 10],
            "Set": ["G"] * 3 + ["not G"] * 3,
            "Reading": "text",
        }
    )
    text, code = tables.within_sets(rows, "x", "y").to_dict("records")
    assert text["r, both sets"] > 0.9 and [text["r, G"], text["r, not G"]] == pytest.approx(
        [-1, -1]
    )
    assert np.isnan(code["r, both sets"])


def test_a_trend_from_single_runs_comes_with_a_caution():
    def cautions(repeats):
        study = Study(Setup("small", repeats=repeats), [Condition()], [10, 40])
        return "may be noise" in readings.patterns(study).text

    assert cautions(repeats=1) and not cautions(repeats=3)
