"""The records in results/."""

import pytest
from conftest import ROOT

from askew.errors import AskewError
from askew.orientation import results
from askew.orientation.specs import Predictions
from askew.publish.chapters import chapters
from askew.runs import store
from askew.runs.options import Options
from askew.runs.record import Record
from askew.runs.spec import Run, with_sources

CHAPTERS = chapters(ROOT)
SPECS = with_sources(spec for chapter in CHAPTERS.values() for spec in chapter.specs({}))


def size(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file())


def test_published_names_are_stable():
    names = [spec.run.name for spec in CHAPTERS["orientation/fig3"].specs({})]
    assert names == [
        "orientation-a62b32610e15d8a2",
        "orientation-1d8a167a9ec411b9",
        "orientation-285b123e591ca24a",
        "orientation-d9956b2b15ba480f",
        "orientation-89f273b583aa5402",
    ]


def test_results_holds_just_what_the_book_needs_and_every_record_is_whole():
    found = store.find(SPECS, Options())
    assert {record.folder for record in found.values()} == set((ROOT / "results").iterdir())
    assert list(found) == SPECS
    for record in found.values():
        assert bool(record.arrays) == bool(record.arrays_sha256)
        assert not record.has_weights or record.weights()
        assert record.provenance["commit"] and not record.provenance["uncommitted_edits"]


def test_results_stays_small():
    assert size(ROOT / "results") < 25e6
    for run in (spec for spec in SPECS if isinstance(spec, Run)):
        own = [spec for spec in SPECS if run in (spec, getattr(spec, "run", None))]
        if not Record.read(ROOT / "results" / run.name).has_weights:
            assert sum(size(ROOT / "results" / spec.name) for spec in own) <= 150_000


def test_figure_3s_networks_learned_their_task():
    for result in results.load(CHAPTERS["orientation/fig3"].specs({})):
        assert result.fully_seen_accuracy >= 0.97


def test_predictions_for_other_views_are_refused(monkeypatch):
    (result,) = results.load(CHAPTERS["orientation/fig1"].specs({}))
    views = Predictions.views
    monkeypatch.setattr(Predictions, "views", lambda self: views(self)[::-1])
    with pytest.raises(AskewError, match="other views"):
        _ = result.views


def test_the_readme_quotes_the_published_accuracies():
    trend = results.load(CHAPTERS["orientation/fig3"].specs({})[:4])
    row = " | ".join(f"{result.ood_accuracy:.2f}" for result in trend)
    assert f"one run each | {row} |" in (ROOT / "README.md").read_text()
