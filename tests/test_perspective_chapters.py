"""The perspective paper's chapters, executed on the published runs and on constructed ones."""

import json
import re
import tarfile
from itertools import product

import numpy as np
import pandas as pd
import pytest
from cells import shown
from conftest import ROOT

from askew.claims.claim import Claims
from askew.page import Prose, Table
from askew.perspective import authors, designs, tables, verdicts, wording
from askew.perspective.setup import Setup
from askew.renderers.geometry import DISTORTIONS, SEVERITIES
from askew.runs import store
from askew.trainers.networks import priors
from askew_book.site import overview
from askew_book.site.chapters import chapters

CHAPTERS = {
    id: chapter
    for id, chapter in chapters(ROOT).items()
    if re.match("perspective/|beyond/(arithmetic|stability|offaxis|turning)", id)
}
PUBLISHED = overview.read(ROOT / "results")


def claims(id, **parameters):
    cards = (each for each in shown(id, **parameters) if isinstance(each, Claims))
    return {claim.id: claim.finding for each in cards for claim in each.claims}


@pytest.mark.parametrize("id", sorted({each["chapter"] for each in PUBLISHED} & set(CHAPTERS)))
def test_rewording_every_label_changes_no_verdict_and_no_case(id, monkeypatch):
    before = claims(id)
    for labels in wording.LABELS.values():
        # Each takes its neighbour's label, so that choosing by label would choose wrongly.
        texts = [*labels.values()]
        for key, text in zip(list(labels), [*texts[1:], texts[0]], strict=True):
            monkeypatch.setitem(labels, key, f"{text} reworded")
    monkeypatch.setattr(wording, "title", lambda name: f"{name[::-1]} reworded")
    after = claims(id)

    assert {name: each.final.verdict for name, each in after.items()} == {
        each["id"]: each["verdict"] for each in PUBLISHED if each["chapter"] == id
    }
    for name, finding in after.items():
        now, then = ([case[1:] for case in each.final.cases] for each in (finding, before[name]))
        assert repr(now) == repr(then)  # as NaN equals nothing
    assert "reworded" in repr(after)


@pytest.mark.parametrize("id", CHAPTERS)
def test_a_chapter_needs_nothing_that_only_old_chapters_do(id):
    text = CHAPTERS[id].file.read_text(encoding="utf-8")
    assert not re.search(r"askew\.compat|globals\(\)", text)


@pytest.mark.parametrize("id", CHAPTERS)
def test_a_download_holds_numbers_as_numbers(id):
    files = list((ROOT / "results/figures" / id).glob("*.csv"))
    assert files
    for file in files:
        texts = pd.read_csv(file).select_dtypes(exclude="number").stack().dropna().astype(str)
        assert not texts.str.contains(r"±|^'|^[-\d.,%]+$").any(), file


def test_each_verdict_that_differs_from_the_releases_is_marked_as_revised():
    with tarfile.open(ROOT / "tests/released.tar.xz") as archive:
        released = json.load(archive.extractfile("listing.json"))["chapters"]
    first = {key: each for id in released for key, each in released[id]["verdicts"].items()}
    revised = {id: each.first for each in verdicts.REVISIONS for id in each.claims}
    assert revised == {id: first[id] for id in revised}
    for entry in (each for each in PUBLISHED if overview.paper(each) == "perspective"):
        assert ("revised after the data" in entry["ours"]) == (entry["id"] in revised)
        assert entry["id"] in revised or entry["verdict"] == first[entry["id"]]


def construct(monkeypatch, accuracy):
    """In place of records: `accuracy(design, distortion, severity)` gives both regimes'."""

    def paired(pairs, load=None):
        random = np.random.default_rng(0)
        rows = [
            (pair.design, pair.diverse.run.repeat, kind, severity)
            + tuple(np.add(accuracy(pair.design, kind, severity), random.normal(0, 0.0005, 2)))
            for pair, kind, severity in product(pairs, DISTORTIONS, SEVERITIES)
        ]
        keys = ["design", "repeat", "distortion", "severity"]
        return pd.DataFrame(rows, columns=[*keys, "diverse", "restricted"])

    monkeypatch.setattr(tables, "paired", paired)


def answer_and_verdicts(id, **parameters):
    found = shown(id, **parameters)
    (cards,) = (each for each in found if isinstance(each, Claims))
    answer = next(each.text for each in found if isinstance(each, Prose))
    return answer, {claim.id: claim.finding.verdict for claim in cards.claims}


@pytest.mark.parametrize(
    ("score", "answer", "verdict"),
    [
        (lambda sigma: sigma, "Yes", "holds"),
        (lambda sigma: 1.07 - sigma, "No", "fails"),
        # One outlier, and so a correlation that repeats would measure well and architectures don't.
        (lambda sigma: 0.7 if sigma == 0.72 else 0.5, "Our networks can't tell", "inconclusive"),
    ],
)
def test_figure_3_answers_as_the_architectures_lie(monkeypatch, score, answer, verdict):
    sigma = authors.NETWORKS.sigma
    construct(monkeypatch, lambda d, _, s: (0.9 - s / 5, 0.9 - (0.8 - score(sigma[d]) / 2) * s))
    said, found = answer_and_verdicts("perspective/fig3")
    assert said.startswith(f"**{answer}.**") and found["P17"] == found["P18"] == verdict
    assert found["P21"] == "holds" and (verdict == "inconclusive" or found["P19"] == verdict)


@pytest.mark.parametrize(("narrow", "verdict"), [(True, "not comparable"), (False, "fails")])
def test_only_full_size_networks_test_a_ranking_of_them(monkeypatch, narrow, verdict):
    sigma = authors.NETWORKS.sigma
    construct(monkeypatch, lambda d, _, s: (0.9 - s / 5, 0.8 - (1 - sigma[d]) * s / 2))
    assert answer_and_verdicts("perspective/fig6", narrow=narrow)[1]["P32"] == verdict


@pytest.mark.parametrize(("lowest", "verdict"), [(0.1, "holds"), (0.3, "fails")])
def test_a_gap_that_narrows_fails_unless_the_floor_narrows_it(monkeypatch, lowest, verdict):
    construct(monkeypatch, lambda d, _, s: (0.9 - s / 3, max(0.9 - s, lowest)))
    assert answer_and_verdicts("perspective/fig6")[1]["P30"] == verdict


@pytest.mark.parametrize(
    ("curve", "verdict"),
    [
        (lambda s: 0.9 - s / 3, "holds"),
        (lambda s: 0.65 + (s - 0.7) ** 2 / 2, "fails"),
        (lambda s: 0.9, "inconclusive"),
    ],
)
def test_a_monotonic_fall_gives_each_verdict(monkeypatch, curve, verdict):
    construct(monkeypatch, lambda d, _, s: (curve(s), 0.9 - s / 2))
    assert answer_and_verdicts("perspective/fig1", architectures=["resnet50"])[1]["P10"] == verdict


def test_table_2_says_so_if_the_task_was_not_learned(monkeypatch):
    construct(monkeypatch, lambda d, _, s: (0.5 if d == "vit_base" else 0.9, 0.9))
    assert answer_and_verdicts("perspective/table2")[0].startswith("**No: 3 of the 18")


def test_the_full_size_networks_have_timms_published_sizes_and_their_papers_depths():
    table = next(each.frame for each in shown("perspective/table1") if isinstance(each, Table))
    sizes = [25.56, 28.59, 86.57, 22.05, 28.29, 59.88]
    assert list(table.Millions) == pytest.approx(sizes, abs=0.005)
    assert list(table.Blocks) == [16, 18, 12, 12, 12, 12]


def test_a_ranking_of_distortions_holds_if_it_does_at_every_size(monkeypatch):
    loss = {"tilt": 0.4, "pan": 0.4, "off_axis": 0.2, "combined": 0.6}
    construct(monkeypatch, lambda d, kind, s: (0.9, 0.9 - loss[kind] * s))
    assert answer_and_verdicts("perspective/table4")[1]["P22"] == "holds"


def test_the_18_designs_are_trained_only_on_request():
    chapter, planned = CHAPTERS["beyond/stability"], designs.planned(designs.setup(Setup("small")))
    usual = chapter.specs({})
    assert set(usual) <= set(store.published(usual))
    assert set(planned) <= set(chapter.specs({"train_designs": True}))
    assert designs.table(designs.setup(Setup("small")), planned[1:]).empty


@pytest.mark.parametrize(
    ("sign", "base", "verdict"), [(1, 0.9, "holds"), (-1, 0.9, "fails"), (1, 0.8, "inconclusive")]
)
def test_the_18_designs_give_each_verdict(monkeypatch, sign, base, verdict):
    score = {design: 0.9 - number / 30 for number, design in enumerate(priors.FAMILIES)}

    def accuracy(design, _, severity):
        prior = sign * (score.get(design, 0.6) - 0.6)
        prior *= 1 if severity < 0.5 else -5  # beyond the protocol's severities
        return base - (0.2 - prior / 40) * severity, base - (0.6 - prior / 4) * severity

    def stabilities(pairs):
        rows = [(each.design, each.diverse.run.repeat, score.get(each.design, 0)) for each in pairs]
        table = pd.DataFrame(rows, columns=["design", "repeat", "untrained"])
        return table.astype({"untrained": float}).assign(trained=0.8, pixels=0.7)

    def curves(pairs):
        rows = product([each.design for each in pairs], ["diverse"], [0.8, 0.81])
        return pd.DataFrame(rows, columns=["design", "regime", "validation_accuracy"])

    construct(monkeypatch, accuracy)
    monkeypatch.setattr(tables, "stabilities", stabilities)
    monkeypatch.setattr(tables, "learning_curves", curves)
    said, found = answer_and_verdicts("beyond/stability", train_designs=True)
    assert found["P16a"] == found["P17a"] == found["P18a"] == verdict
    assert found["P20a"] == ("holds" if base == 0.9 else "inconclusive")
    assert said.startswith("**Yes") == (verdict == "holds") and "18 designs" in said
