"""Computed sentences and summaries say what the numbers say, whichever way those fall."""

import numpy as np
import pandas as pd
import pytest

from askew.metrics.zones import stands_out
from askew.orientation import tables, wording
from askew.orientation.charts import layers
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study, planned_runs
from askew.page import rounded
from askew.prose import course


def table(*rows):
    return pd.DataFrame(rows, columns=["Experiment", "N", "repeat", "value"]).assign(
        Seed="α̂", stage="pilot", lent=False, transfer=False, undertrained=False
    )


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
    assert course(values) == words


def test_a_band_must_beat_both_chance_and_the_holes():
    assert stands_out(band=0.3, holes=0.01, chance=0.02)
    assert not stands_out(band=0.03, holes=0, chance=0.02)
    assert not stands_out(band=0.3, holes=0.2, chance=0.02)


def test_the_scale_note_follows_the_parameters():
    assert "Nothing is smaller" in wording.scale_note(Setup("paper")).text
    note = wording.scale_note(Setup("paper", image_size=64)).text
    assert "64 px" in note and "narrow" not in note
    assert "lasts 3 to 6 epochs" in wording.scale_note(Setup("paper", epochs=3)).text
    assert "lasts 3 epochs" in wording.scale_note(Setup("small", epochs=3)).text
    note = wording.study_note("a/b", Study(Setup("smoke"), [Condition("beta", "car")])).text
    assert (
        "4 of this page's 4" in note and "./run --scale smoke --only a/b -p whole_grid=true" in note
    )


def test_a_change_in_the_third_decimal_is_no_rise():
    assert wording.by_count(pd.Series({10: 0.5, 40: 0.505})).startswith("hardly changes")
    assert wording.by_count(pd.Series({10: 0.5, 40: 0.52})).startswith("rises")


@pytest.mark.parametrize(
    ("flags", "words"),
    [([1, 1], "always"), ([1, 0], "sometimes"), ([0], "never"), ([], "These runs can't say.")],
)
def test_an_answer_follows_its_cases(flags, words):
    cases = pd.Series(flags, dtype=bool)
    assert wording.everywhere(cases, "always", "sometimes", "never") == f"**{words}**"


def test_a_grid_of_panels_has_no_gap():
    rows = table(("A", 10, 1, 0.1), ("B", 10, 1, 0.2)).assign(Seed=["α̂", "γ̂"])
    bars = layers.bars(layers.ALONG_N, "value", "Value", layers.BY_N)
    panels = layers.panels(rows, "Bars.", *bars).data.fillna({"value": -1})
    assert panels[["Experiment", "Seed", "value"]].values.tolist() == [
        ["A", "α̂", 0.1],
        ["A", "γ̂", -1],
        ["B", "α̂", -1],
        ["B", "γ̂", 0.2],
    ]


def test_growth_counts_only_conditions_with_both_ends():
    rows = table(
        ("A", 10, 1, 0.1),
        ("A", 40, 1, 0.3),
        ("B", 10, 1, 0.3),
        ("B", 40, 1, 0.2),
        ("C", 40, 1, 0.9),
    )
    sentence = wording.growth(rows, "value", "it")
    assert all(
        part in sentence
        for part in ("rises in 1 of 2 conditions and falls in 1", "+0.200 for A", "-0.100 for B")
    )
    assert "no trend" in wording.growth(rows[rows.N == 40], "value", "it")


def test_two_clusters_correlate_overall_but_not_within():
    rows = pd.DataFrame(
        {
            "x": [0, 1, 2, 10, 11, 12],
            "y": [2, 1, 0, 12, 11, 10],
            "set": ["G"] * 3 + ["not G"] * 3,
            "reading": "text",
            "lent": False,
        }
    )
    code, text = tables.correlations_by_set(rows, "x", "y").to_dict("records")
    assert text["r, both sets"] > 0.9 and [text["r, G"], text["r, not G"]] == pytest.approx(
        [-1, -1]
    )
    assert np.isnan(code["r, both sets"])


def test_a_trend_from_single_runs_comes_with_a_caution():
    def cautions(repeats):
        study = Study(Setup("small", repeats=repeats), [Condition()], [10, 40])
        return "may be noise" in wording.patterns(tables.networks(study, zones=True)).text

    assert cautions(repeats=1) and not cautions(repeats=3)


def test_an_undertrained_network_without_the_pattern_is_no_answer():
    rows = table(("A", 40, 1, 0), ("B", 40, 1, 0), ("C", 40, 1, 0)).assign(
        band=[0.3, 0.01, 0.01], holes=0.01, chance=0.02, undertrained=[True, True, False]
    )
    flags, words = wording.spread_of_the_pattern(rows)
    assert flags.droplevel("Seed").to_dict() == {"A": True, "C": False} and "1 of 2" in words
    assert wording.spread_of_the_pattern(rows[:0])[0].empty


def test_we_stand_beside_the_authors_only_where_they_have_a_number():
    rows = table(("A", 10, 1, 0.1), ("A", 40, 1, 0.2), ("A", 40, 2, 0.4), ("B", 40, 1, 0.9))
    rows = rows.rename(columns={"value": "accuracy"}).assign(authors=[0.15, 0.25, 0.25, np.nan])
    sentence = wording.beside_the_authors(rows)
    assert "N = 40" in sentence and sentence.endswith("25.0% against our 30.0% for A at α̂.")
    assert not wording.beside_the_authors(rows[3:]) and not wording.beside_the_authors(rows[:0])


@pytest.mark.parametrize(("ours", "words"), [(0.9, "+0.40 at γ̂"), (0.1, "γ̂, and below them")])
def test_the_seed_at_which_our_r_is_furthest_from_the_authors(ours, words):
    rows = table(("A", 40, 1, 0), ("A", 40, 1, 0)).assign(
        Seed=["α̂", "γ̂"], model="in_plane", r_masked=[0.6, ours], authors=0.5
    )
    assert words in wording.r_beside_the_authors(rows)
    assert not wording.r_beside_the_authors(rows.assign(authors=np.nan))


def test_the_small_angle_lead_is_of_airplanes_and_cars_alone():
    small = table(*((name, 40, 1, 0) for name in "AABC")).assign(
        Seed=["α̂", "γ̂", "α̂", "α̂"],
        category=["airplane", "airplane", "shepard_metzler", "airplane"],
        transfer=[False, False, False, True],
        model="small_angle",
        r_coarse=[0.9, 0.4, 0, 0],
        r_masked=[0.7, 0.4, 0, 0],
        authors=0.48,
    )
    rows = pd.concat(
        [small, small.assign(model="in_plane", r_coarse=0.5, r_masked=0.5, authors=0.5)]
    )
    text = wording.small_angle_lead(rows)
    assert "+0.40 at α̂ and" in text and "0.10 at γ̂" in text
    assert "+0.05, and theirs is" in text and text.endswith("0.02.")
    assert "theirs" not in wording.small_angle_lead(rows.assign(authors=np.nan))
    assert not wording.small_angle_lead(rows.assign(category="meshes"))
    assert not wording.small_angle_lead(rows[:0])


@pytest.mark.parametrize("digits", [3, 4])
def test_the_last_bit_of_a_halfway_mean_does_not_change_its_rounding(digits):
    halves = (np.arange(10**digits) + 0.5) / 10**digits
    below, above = (rounded(np.nextafter(halves, side), digits) for side in (0, 1))
    assert (below == above).all() and np.allclose(abs(below - halves), 0.5 / 10**digits)
    frame = pd.DataFrame({"name": "local", "a0": np.nextafter(0.88625, [0, 1])})
    assert rounded(frame, 4).to_numpy().tolist() == [["local", 0.8862]] * 2


def test_the_scales_note_counts_an_experiments_runs_of_both_stages():
    runs = [run for run, (_, each) in planned_runs().items() if each == Condition("beta")]
    assert "up to 3 runs" in wording.scale_note(Setup("small"), runs * 2).text
    assert "has one run" in wording.scale_note(Setup("small"), runs[:1]).text
