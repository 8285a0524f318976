"""The orientation paper's claims, as its chapters test them."""

import re

import pytest
from cells import cells
from conftest import ROOT
from constructed import World

from askew.claims.findings import Case, Finding
from askew.metrics.intervals import Estimate
from askew.orientation import tables, wording
from askew.orientation.study import Study
from askew.trainers import recipe
from askew_book.site import overview
from askew_book.site.chapters import chapters

CHAPTERS = chapters(ROOT)
PUBLISHED = [each for each in overview.read(ROOT / "results") if each["id"][0] in "OQ"]
JUDGING = sorted({each["chapter"] for each in PUBLISHED})


def findings(id):
    """The chapter shows only its claims."""
    show = next(show for code, _, show in cells(id) if "judge.claims(" in code)
    return {claim.id: claim.finding for claim in show().claims}


@pytest.mark.parametrize("verdict", ["holds", "fails"])
@pytest.mark.parametrize("id", JUDGING)
def test_each_claim_follows_constructed_data_with_a_known_sign(id, verdict, monkeypatch):
    world = World(true=verdict == "holds")
    for name in filter(vars(tables).__contains__, dir(world)):
        if not name.startswith("_"):
            monkeypatch.setattr(tables, name, getattr(world, name))
    monkeypatch.setattr(Study, "awaited", [])
    found = {name: each.confirmation.verdict for name, each in findings(id).items()}
    assert found == {each["id"]: verdict for each in PUBLISHED if each["chapter"] == id}


@pytest.mark.parametrize("id", JUDGING)
def test_rewording_every_label_changes_no_verdict_and_no_value(id, monkeypatch):
    for labels in wording.CATEGORIES, wording.CONTROLS, wording.MODELS, wording.READINGS:
        # Each takes its neighbour's label, so that choosing by label would choose wrongly.
        texts = [*labels.values()]
        for key, text in zip(list(labels), [*texts[1:], texts[0]], strict=True):
            monkeypatch.setitem(labels, key, f"{text} reworded")
    monkeypatch.setattr(recipe, "title", lambda name: f"{name[::-1].replace('8', 'x')} reworded")

    def numbers(text):
        return re.findall(r"-?\d+\.\d+|\d+ cases", text or "")

    found = findings(id)
    assert {
        name: (each.final.verdict, numbers(each.final.ours)) for name, each in found.items()
    } == {
        each["id"]: (each["verdict"], numbers(each["ours"]))
        for each in PUBLISHED
        if each["chapter"] == id
    }


def test_each_claim_is_tested_as_the_protocol_says():
    def bounds(text):
        return re.findall(r"(?:above|below|within) ±?[\d.]*\d", text), "logit" in text

    page = CHAPTERS["orientation/protocol"].file.read_text(encoding="utf-8")
    rows = re.findall(r"^# \| ([OQ]\d.*?) \|.*\| (.*) \|$", page, re.M)
    promised = {id: bounds(test) for ids, test in rows for id in ids.split(", ")}
    assert {each["id"]: bounds(each["test"]) for each in PUBLISHED} == promised


@pytest.mark.parametrize(
    ("verdict", "change", "words"),
    [
        ("inconclusive", -0.1, ["can't say for pretraining", "can't say for rotated"]),
        ("holds", 0, ["Pretraining changes little", "Rotated images do, as"]),
        ("fails", -0.1, ["Pretraining hurts", "Rotated images do less"]),
        ("fails", 0.1, ["Pretraining helps"]),
    ],
)
def test_the_answers_on_the_controls_follow_the_claims_and_not_the_means(verdict, change, words):
    found = Finding(verdict, "", cases=[Case("", Estimate(change, 0.01, 2), verdict)])
    for code, names, show in cells("orientation/figS4"):
        if "pretraining = " in code:
            assert all(each in show().text for each in words)
            return
        names["unchanged"] = names["high"] = found
    pytest.fail("The chapter has no answer on pretraining.")
