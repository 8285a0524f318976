"""The perspective paper's measures, on tables that can be worked out by hand."""

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from askew.compat.perspective import (
    arithmetic,
    names,
    printed,
    readings,
    results,
    stability,
    statistics,
    tables,
    tolerance,
)
from askew.compat.perspective.study import Study
from askew.metrics import tolerance as metrics
from askew.perspective import verdicts
from askew.perspective.setup import DESIGNS, Setup
from askew.renderers.geometry import SEVERITIES

COLUMNS = ["design", "Network", "Repeat", "Distortion", "Severity", "diverse", "restricted"]
BY_HAND = pd.DataFrame(
    [
        ("a", "A", 1, "Tilt", 0.0, 0.8, 0.9),
        ("a", "A", 1, "Tilt", 0.5, 0.6, 0.45),
        ("a", "A", 1, "Tilt", 1.0, 0.4, 0.1),
        ("a", "A", 2, "Tilt", 0.0, 0.5, 0.5),
        ("a", "A", 2, "Tilt", 0.5, 0.5, 0.25),
        ("a", "A", 2, "Tilt", 1.0, 0.25, 0.25),
    ],
    columns=COLUMNS,
)


def test_the_measures_match_a_table_worked_out_by_hand():
    cells = tolerance.decompose(BY_HAND)
    assert list(cells.a0) == [0.8] * 3 + [0.5] * 3
    assert list(cells.total) == pytest.approx([1, 0.75, 0.5, 1, 1, 0.5])
    assert list(cells.innate) == pytest.approx([1.125, 0.5625, 0.125, 1, 0.5, 0.5])
    assert list(cells.learned) == pytest.approx([-0.125, 0.1875, 0.375, 0, 0.5, 0])
    assert list(cells.fraction) == pytest.approx([-0.125, 0.25, 0.75, 0, 0.5, 0])
    assert list(cells.innate_own) == pytest.approx([1, 0.5, 1 / 9, 1, 0.5, 0.5])
    assert list(cells.unmatched) == [True] * 3 + [False] * 3
    assert set(tolerance.marked(cells).Network) == {"A †"}


def test_phi_is_a_mean_of_ratios_with_both_spreads():
    cells = tolerance.decompose(BY_HAND).query("Severity > 0")
    (row,) = tolerance.summary(cells, ["Network"], "fraction").itertuples()
    assert (row.mean, row.repeats) == (pytest.approx(0.375), 2)
    assert (row.over_conditions, row.sd) == pytest.approx((0, 0.25 / 2**0.5))


def test_dividing_by_zero_is_undefined_and_is_not_left_out():
    cells = tolerance.decompose(BY_HAND.assign(diverse=[0.8, 0.6, 0, 0.5, 0.5, 0.25]))
    assert cells.fraction.isna().sum() == 1 and not np.isinf(cells.fraction).any()
    assert tolerance.summary(cells, ["Network"], "fraction")["mean"].isna().all()


def study(monkeypatch, accuracy, noise=0.001, **settings):
    """A study of constructed accuracies: `accuracy(design, severity)` gives both regimes'."""
    setup, random = Setup("paper", repeats=3, **settings), np.random.default_rng(0)
    cases = product(setup.designs, [1, 2, 3], names.DISTORTIONS.values(), SEVERITIES)
    table = pd.DataFrame(
        [
            (
                design,
                names.FULL_SIZE[design],
                repeat,
                kind,
                s,
                *accuracy(design, s) + random.normal(0, noise, 2),
            )
            for design, repeat, kind, s in cases
        ],
        columns=COLUMNS,
    )
    monkeypatch.setattr(results, "accuracies", lambda pairs: table)
    return Study(setup)


def as_in_the_paper(design, severity):
    sigma = printed.ARCHITECTURES.sigma[design]
    return np.array([0.8 - 0.2 * severity, 0.8 - (0.8 - 0.5 * sigma) * severity])


def reversed_(design, severity):
    return as_in_the_paper(DESIGNS[::-1][DESIGNS.index(design)], severity)


def all_alike(design, severity):
    return as_in_the_paper("vit_base", severity)


def test_the_parts_are_those_that_the_accuracies_were_made_from(monkeypatch):
    cells = study(monkeypatch, as_in_the_paper, noise=0).all_cells
    assert len(cells) == 6 * 3 * 24
    assert np.allclose(cells.innate, 1 - (1 - 0.625 * cells.sigma) * cells.Severity)
    assert np.allclose(cells.learned, (0.75 - 0.625 * cells.sigma) * cells.Severity)


@pytest.mark.parametrize(
    ("accuracy", "verdict"),
    [(as_in_the_paper, "holds"), (reversed_, "fails"), (all_alike, "inconclusive")],
)
def test_rankings_and_correlations_give_each_verdict(monkeypatch, accuracy, verdict):
    found = study(monkeypatch, accuracy)
    assert found.lead("innate", "design", ["resnet50", "convnext_tiny"]).verdict == verdict
    assert found.lead("learned", "design", ["mixer_base"]).verdict == verdict
    assert statistics.correlation(found, "sigma", "fraction").below(0).verdict == verdict


def test_a_ranking_that_rests_on_a_poor_a0_is_inconclusive(monkeypatch):
    def accuracy(design, severity):
        return np.array(
            [0.6, 0.9 - 0.6 * severity] if design == "resnet50" else [0.9, 0.9 - 0.5 * severity]
        )

    found = study(monkeypatch, accuracy).lead("innate", "design", ["resnet50"])
    assert found.verdict == "inconclusive" and "readings disagree" in found.notes[0]


@pytest.mark.parametrize(
    ("curve", "noise", "verdict"),
    [
        (lambda s: 0.9 - s / 3, 0.001, "holds"),
        (lambda s: 0.6 + (s - 0.7) ** 2 / 2, 0.001, "fails"),
        (lambda s: 0.9, 0.002, "inconclusive"),
    ],
)
def test_monotonic_gives_each_verdict(monkeypatch, curve, noise, verdict):
    found = study(
        monkeypatch, lambda design, s: np.array([curve(s), 0.5]), noise, architectures=["resnet50"]
    )
    assert statistics.monotonic(found, "diverse", "it", rising=False).verdict == verdict


def test_a_claim_is_not_run_without_its_networks_or_judged_without_learning(monkeypatch):
    few = study(monkeypatch, as_in_the_paper, architectures=["resnet50", "vit_base"])
    assert few.lead("learned", "design", ["mixer_base"]).verdict == "not run"
    assert "undefined" in readings.correlation(few).text
    poor = study(monkeypatch, lambda *case: as_in_the_paper(*case) / 2)
    assert poor.lead("learned", "design", ["mixer_base"]).verdict == "inconclusive"
    assert "stay under" in readings.base_accuracy(poor).text


def test_the_papers_numbers_stand_in_the_right_rows(monkeypatch):
    found = study(monkeypatch, as_in_the_paper, architectures=["mixer_base", "convnext_tiny"])
    table = tables.decomposition(found, "Network").set_index("Network")
    assert table.loc["MLP-Mixer-B", "Paper's τI"] == "0.5405 ± 0.1383"
    families = tables.tolerances(found, "Family").set_index(["measure", "Family"]).paper
    assert families["innate", "MLP"] == 0.5405


def test_the_quoted_numbers_give_the_papers_own_correlation():
    assert arithmetic.correlation() == pytest.approx(printed.CORRELATION, abs=5e-5)
    both = printed.ARCHITECTURES, printed.DISTORTIONS
    for measure in "innate", "learned", "fraction":  # the two tables average the same cells
        assert both[0][measure].mean() == pytest.approx(both[1][measure].mean(), abs=1e-4)


def test_fishers_interval_is_scipys():
    x, y = np.random.default_rng(0).normal(size=(2, 6))
    theirs = stats.pearsonr(x, y)
    assert stability.fisher_interval(theirs.statistic, 6) == pytest.approx(
        theirs.confidence_interval()
    )


@pytest.mark.parametrize("count", [3, 6, 18])
def test_a_slopes_interval_is_that_of_scipys_regression(count):
    x, y = np.random.default_rng(count).normal(size=(2, count))
    theirs = stats.linregress(x, y)
    ends = stats.t.interval(0.95, count - 2, theirs.slope, theirs.stderr)
    assert metrics.slope_interval(x, y) == pytest.approx(ends)


@pytest.mark.parametrize(("count", "margin"), [(6, 1e-9), (18, 0.03)])
def test_the_share_of_shuffles_is_scipys(count, margin):
    x, y = np.random.default_rng(count).normal(size=(2, count))
    method = stats.PermutationMethod(n_resamples=10**6 if count == 6 else 5000, rng=0)
    theirs = stats.pearsonr(x, y, alternative="less", method=method)
    assert metrics.shuffled(x, y).p == pytest.approx(theirs.pvalue, abs=margin)


def test_arithmetic_alone_seldom_passes_for_compensation():
    random, passed, negative = np.random.default_rng(0), 0, 0
    for _ in range(60):
        innate, total = random.normal(0.6, 0.05, 5), random.normal(0.9, 0.01, 5)
        means = pd.DataFrame({"innate": innate, "total": total, "learned": total - innate})
        negative += verdicts.correlation(means.innate, means.learned).high < 0
        passed += verdicts.beyond_arithmetic(means).verdict == "holds"
    assert negative > 45 and passed <= 7
    means = means.assign(total=0.6 + innate / 2, learned=0.6 - innate / 2 + total / 1000)
    assert verdicts.beyond_arithmetic(means).verdict == "holds"


def test_a_familys_lead_is_scipys_paired_interval():
    names = [f"{family}.{each}" for family in ("attention", "mlp") for each in ("plain", "all")]
    lead = verdicts.lead(pd.Series([0.7, 0.9, 0.6, 0.85], names), "attention", "mlp")
    theirs = stats.ttest_rel([0.7, 0.9], [0.6, 0.85]).confidence_interval()
    assert (lead.low, lead.high) == pytest.approx(theirs)
