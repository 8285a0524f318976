"""Planning, asking, resuming and pruning."""

import io
import os
import sys
from dataclasses import replace

import pytest
import torch
from test_training import RECIPE, noisy_bars

from askew.cli import main
from askew.perspective.setup import Setup
from askew.runs import cache, job, store
from askew.training import checkpoint, loop, models, speed

CODE = {"commit": None, "uncommitted_edits": False}


class Stop(Exception):
    pass


def stopping_after(samples):
    def report(done, activity):
        if done >= samples:
            raise Stop

    return report


@pytest.mark.parametrize("stops", [[16], [48, 64, 112], [144]])
def test_a_resumed_training_ends_as_an_unbroken_one(stops, tmp_path, monkeypatch):
    """An epoch has 48 images, so these stop inside one, at its end, and at the very end."""
    monkeypatch.setattr(checkpoint, "EVERY", 0)
    recipe, data, seen = replace(RECIPE, epochs=3, schedule="one_cycle"), noisy_bars(24), []

    def train(**more):
        model = torch.nn.Sequential(
            torch.nn.Dropout(), models.build(recipe.architecture, classes=2, image_size=32)
        )
        curve = loop.train(model, recipe, data, data, key=(0, 0), precision=torch.float32, **more)
        return curve, models.save(model)

    for samples in stops:
        with pytest.raises(Stop):
            train(checkpoint=tmp_path / "state", report=stopping_after(samples))
    resumed = train(checkpoint=tmp_path / "state", report=lambda done, _: seen.append(done))
    assert resumed == train() and seen == list(range(stops[-1] + 16, 145, 16))


def test_a_run_resumes_from_the_cache_unless_its_checkpoint_is_damaged(options, monkeypatch):
    monkeypatch.setattr(checkpoint, "EVERY", 0)
    monkeypatch.setenv("ASKEW_CACHE", str(options.cache))
    run = Setup("smoke", epochs=1).run("deit_small", "diverse")

    def interrupt():
        with pytest.raises(Stop):
            job.make(run, job.Job(options, report=stopping_after(64)), CODE)
        return next(options.cache.glob("checkpoints/*"))

    def finish():
        job.make(run, job.Job(options), CODE)
        assert not list(options.cache.glob("checkpoints/*"))
        return store.find([run], options)[run]

    interrupt()
    resumed = finish()
    os.truncate(interrupt(), 1000)
    with pytest.warns(UserWarning, match="is damaged .* starts over"):
        assert finish().checksum == resumed.checksum and resumed.provenance["resumed"]


def test_the_plan_lists_every_run_and_trains_nothing(tmp_path, capsys):
    arguments = ["--only", "orientation/fig3", "-p", "fully_seen=5,40", "--cache", str(tmp_path)]
    assert main(["--plan", *arguments]) == 0
    said = capsys.readouterr().out
    assert (
        "2 published, 0 cached, 1 to train." in said
        and "Disk: 0.3 GB" in said
        and "Time: about" in said
    )
    assert not list(tmp_path.iterdir())


def test_long_work_asks_first(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(speed, "images_per_second", lambda *_: 10)
    arguments = ["train", "--only", "orientation/fig1", "-p", "epochs=9", "--cache", str(tmp_path)]
    assert main(arguments) == 2 and "about 2 days. Add --yes" in capsys.readouterr().err
    monkeypatch.setattr(sys, "stdin", terminal := io.StringIO("n\n"))
    monkeypatch.setattr(terminal, "isatty", lambda: True)
    assert main(arguments) == 2 and "Go ahead? [y/N] askew: Nothing" in capsys.readouterr().err
    assert not list(tmp_path.iterdir())


def test_pruning_removes_only_what_was_asked_for_and_what_askew_wrote(tmp_path, capsys):
    hash_ = "0123456789abcdef"
    ours = [
        f"images/car-{hash_}.npy",
        f"images/.unfinished-x1/folder-{hash_}-test-0.npy",
        f"records/fit-{hash_}/record.json",
    ]
    others = [
        "images/holiday.npy",
        "notes.txt",
        f"records/fit-{hash_}/mine.txt",
        "datasets/a.gz",
        f"checkpoints/toy-{hash_}.pt",
    ]
    for name in ours + others:
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(bytes(100_000))
    assert [cache.size(files) // 100_000 for files in cache.contents(tmp_path).values()] == [
        2,
        1,
        1,
        4,
    ]
    assert main(["cache", "--prune", "images", "records", "--cache", str(tmp_path)]) == 0
    assert "Freed 0.3 MB" in capsys.readouterr().out
    assert {file for file in tmp_path.rglob("*") if file.is_file()} == {
        tmp_path / name for name in others
    }
