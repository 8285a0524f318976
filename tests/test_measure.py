"""`measure`: choosing by key, and the confirmation's rule against scipy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from askew.claims.claim import Claim, Claims
from askew.claims.findings import beside, every
from askew.claims.measure import Design, measure
from askew.errors import InputError
from askew.orientation import tables
from askew.orientation.setup import Condition, Setup
from askew.orientation.study import Study
from askew.orientation.verdicts import Judge

ALL_IN = Design(awaited=pd.DataFrame({"kind": []}))
A, B = [1.0, 1.4, 0.7, 1.2], [0.1, -0.3, 0.2]


def series(stage="confirmation", **groups):
    values = {
        (stage, kind, repeat): value
        for kind, each in groups.items()
        for repeat, value in enumerate(each)
    }
    return pd.Series(values).rename_axis(["stage", "kind", "repeat"])


def ends(finding):
    (case,) = finding.confirmation.cases
    return pytest.approx(case.estimate.value + np.array([-1, 1]) * case.estimate.margin)


def test_a_key_or_a_value_that_nothing_has_is_an_error():
    with pytest.raises(InputError, match="no key 'sort'. Choose from kind"):
        measure("x", series(a=A), sort="a")
    with pytest.raises(InputError, match="No condition has kind='c'. Choose from a, b"):
        measure("x", series(a=A, b=B), kind=["a", "c"])
    known = Design(known={"kind": ["a", "c"]})
    assert measure("x", series(a=A), design=known, kind="c").above(0).verdict == "not run"


@pytest.mark.parametrize("apart", [None, {"kind": "b"}])
def test_a_difference_has_students_interval_or_if_apart_welchs(apart):
    found = measure("x", series(a=A, b=B), design=ALL_IN, apart=apart, kind="a").less(kind="b")
    theirs = stats.ttest_ind(A, B, equal_var=not apart).confidence_interval()
    assert np.array(theirs) == ends(found.above(0))


def test_a_mean_weighs_conditions_alike_whatever_their_repeats():
    found = measure("x", series(a=A, b=B), design=ALL_IN).on_average().above(0)
    halved = np.array(stats.ttest_ind(A, -np.array(B)).confidence_interval()) / 2
    assert halved == ends(found) and found.verdict == "not run"


def test_one_condition_fails_a_claim_only_after_holms_correction():
    def verdict(others):
        groups = {f"good {number}": [9.0, 9.2, 8.8] for number in range(others)}
        values = series(bad=[-0.3, -0.1, -0.5], **groups)
        return measure("x", values, design=ALL_IN).above(0).confirmation

    # t = 2.6, on 10 and on 24 degrees of freedom: p = 0.027 of 5 tests, and 0.016 of 12.
    assert [verdict(each).verdict for each in (4, 11)] == ["inconclusive"] * 2
    assert "it would fail with about" in verdict(4).notes[0]
    clear = series(bad=[-3.0, -3.1, -2.9], good=[9.0, 9.2, 8.8])
    assert measure("x", clear, design=ALL_IN).above(0).final.verdict == "fails"


def test_a_claim_keeps_the_pilots_verdict_until_its_runs_are_all_in():
    values = pd.concat([series("pilot", a=A, b=A), series(a=[-1.0, -1.1], b=[-1.0, -1.2])])
    waiting = Design(awaited=pd.DataFrame({"kind": ["b"]}))
    verdicts = [
        measure("x", values, design=waiting, **keys).above(0).final.verdict
        for keys in ({}, {"kind": "a"})
    ]
    assert verdicts == ["holds", "fails"]


def test_a_gain_is_paired_within_a_repeat():
    judge = Judge(Study(Setup("paper"), [Condition(), Condition(category="car")], [10, 40]))
    values = {"airplane": {10: [0.1, 0.5, 0.9], 40: [0.2, 0.61, 0.99]}, "car": {40: [0.3]}}
    flags = {"stage": "pilot", "lent": False, "undertrained": False}
    table = pd.DataFrame(
        flags | tables.keys(Condition(category=name)) | {"N": count, "repeat": repeat, "x": x}
        for name, counts in values.items()
        for count, each in counts.items()
        for repeat, x in enumerate(each)
    )
    few, many = judge.ends(table)
    (case,) = judge.contrast("gain", many.x, few.x).above(0).cases
    assert (case.label, case.verdict) == ("Airplanes at α̂", "holds")
    assert case.estimate.value == pytest.approx(0.1)


def test_a_card_names_no_scale_but_the_tests_and_says_which_part_a_note_is_of():
    def tested(values, **options):
        return measure("a score", series(a=values), design=ALL_IN, **options).above(0)

    fisher = tested(A, logits=series(a=A), scale="Fisher's scale")
    both = every(fisher, beside(tested(A), {"Untrained": tested(B)}))
    card = Claims("small", "toys", Claim("X1", "§1", "So.", both))._repr_mimebundle_()["text/html"]
    assert "A score is above 0" in card and "Untrained, part 2 of the test gives" in card
    assert "less the threshold" in card and "logit" not in card
