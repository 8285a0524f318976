"""What was written against the release, commit 98e51a4, keeps working.

tools/record_release.py made the archive. `--all-chapters` executes all of its chapters.
"""

import doctest
import inspect
import json
import re
import tarfile
from functools import reduce
from importlib import import_module

import pytest
import torch
from conftest import ROOT

from askew.cli import main
from askew.runs import store
from askew.runs.options import Options
from askew.runs.record import Record
from askew.runs.spec import with_sources
from askew.site import notebooks, outputs
from askew.site.chapters import Chapter, chapters

ARCHIVE = ROOT / "tests/released.tar.xz"
with tarfile.open(ARCHIVE) as archive:
    RELEASE = json.load(archive.extractfile("listing.json"))

# Between them, these draw heatmaps, bars, neurons, curves and tables, and judge claims.
SAMPLE = "orientation/fig1", "orientation/figS1", "perspective/fig2", "perspective/table3"
# These drew the pretrained or the CORnet runs, which were wrong, so their verdicts may change.
CORRECTED = {"beyond/recipe", *(f"orientation/fig{n}" for n in ("5", "S3", "S4", "S5", "S6", "S8"))}


def pytest_generate_tests(metafunc):
    if "executed" in metafunc.fixturenames:
        every = metafunc.config.getoption("all_chapters")
        metafunc.parametrize("executed", RELEASE["chapters"] if every else SAMPLE)


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    with tarfile.open(ARCHIVE) as archive:
        archive.extractall(folder, filter="data")
    return folder


def example(released, page):
    (code,) = re.findall(r"```python\n(.*?)```", (released / page).read_text(), re.DOTALL)
    return code


def execute(chapter, cache):
    """In a kernel of its own, as a downloaded notebook is."""
    specs = with_sources(chapter.specs({}))
    assert len(store.published(specs)) == len(specs)
    (notebook,) = notebooks.execute_all([notebooks.Task(chapter, {}, Options(cache=cache))], 1)
    assert not list(cache.glob("records/*"))
    return notebook


def takes(thing, old):
    """Whether each call that fitted the old parameters still fits, and means the same."""
    now = inspect.signature(thing)
    ordered = [name for name, kind, _ in old if kind.startswith("POSITIONAL")]
    named = [name for name, kind, _ in old if kind == "KEYWORD_ONLY"]
    required = [name for name, kind, needed in old if needed and not kind.startswith("VAR")]
    rest = {kind for _, kind, _ in old if kind.startswith("VAR")}
    try:
        by_place = now.bind(*ordered, **{name: name for name in named}).arguments
        now.bind(**dict.fromkeys(ordered + named))
        now.bind(**dict.fromkeys(required))
    except TypeError:
        return False
    same = all(by_place.get(name, name) == name for name in ordered)
    return same and rest <= {each.kind.name for each in now.parameters.values()}


@pytest.mark.parametrize(
    ("now", "fits"),
    [
        (lambda a, b=1, *, c=2: 0, True),
        (lambda a=0, b=1, c=2, d=3: 0, True),
        (lambda b=1, a=0, *, c=2: 0, False),
        (lambda a, b, *, c=2: 0, False),
        (lambda a, *, b=1, c=2: 0, False),
        (lambda a, b=1: 0, False),
        (lambda x, b=1, *, c=2: 0, False),
        (lambda a, b=1, *, c=2, d: 0, False),
    ],
)
def test_a_changed_signature_is_noticed(now, fits):
    either = "POSITIONAL_OR_KEYWORD"
    old = [("a", either, True), ("b", either, False), ("c", "KEYWORD_ONLY", False)]
    assert takes(now, old) == fits


def test_the_archive_is_whole():
    assert (len(RELEASE["chapters"]), len(RELEASE["records"])) == (35, 473)
    assert {*SAMPLE, *CORRECTED} <= set(RELEASE["chapters"])


@pytest.mark.parametrize("name", RELEASE["modules"])
def test_a_module_has_its_names_and_they_take_their_parameters(name):
    module, broken = import_module(name), []
    for path, old in RELEASE["modules"][name].items():
        try:
            thing = reduce(getattr, path.split("."), module)
        except AttributeError:
            broken.append(f"{path} is gone")
            continue
        if old is None and inspect.isfunction(thing):
            broken.append(f"{path} was a value, and is a function")
        elif old is not None and not takes(thing, old):
            broken.append(f"{path} took {[each[0] for each in old]}: {inspect.signature(thing)}")
    assert not broken, "\n".join(broken)


@pytest.mark.parametrize("command", RELEASE["flags"])
def test_a_command_has_its_flags(command, capsys):
    with pytest.raises(SystemExit, match="0"):
        main([command, "--help"])
    assert set(RELEASE["flags"][command]) <= set(re.findall(r"[\w-]+", capsys.readouterr().out))


def test_todays_chapters_have_the_ids_and_the_parameters():
    today = chapters(ROOT)
    lacking = {
        id: set(old["parameters"]) - set(today[id].parameters)
        for id, old in RELEASE["chapters"].items()
    }
    assert not {id: names for id, names in lacking.items() if names}


def test_every_record_keeps_its_name_and_opens_whole():
    for name, old in RELEASE["records"].items():
        record = Record.read(ROOT / "results" / name)
        assert record.checksum == old["checksum"], name
        # Reading either checks it against the record's digest.
        assert bool(record.arrays) == ("arrays.npz" in old["files"])
        assert "weights.safetensors" not in old["files"] or record.weights()


@pytest.mark.parametrize("id", RELEASE["chapters"])
def test_an_old_chapter_names_its_records_and_has_nothing_to_train(released, id):
    specs = with_sources(chapters(released)[id].specs({}))
    assert {spec.name for spec in specs} == {spec.name for spec in store.published(specs)}
    for name in set(RELEASE["chapters"][id]["records"]) - {spec.name for spec in specs}:
        dropped = json.dumps(Record.read(ROOT / "results" / name).spec)
        assert re.search('cornet|"pretrained": true', dropped), name


def test_an_old_chapter_executes_and_gives_its_verdicts(released, executed, tmp_path):
    notebook = execute(chapters(released)[executed], tmp_path)
    now = {each["id"]: each["verdict"] for each in outputs.claims(notebook, executed)}
    then = RELEASE["chapters"][executed]["verdicts"]
    assert list(now) == list(then) and (now == then or executed in CORRECTED)
    assert outputs.data(notebook) or executed == "deviations"


def test_the_examples_of_the_library(released):
    failed, tried = doctest.testfile(str(released / "docs/api.md"), module_relative=False)
    assert tried > 20 and not failed


def test_the_example_of_a_new_chapter(released, tmp_path):
    (file := tmp_path / "learned.py").write_text(example(released, "docs/how-to/chapter.md"))
    (table,) = outputs.data(execute(Chapter("beyond/learned", file), tmp_path)).values()
    assert table.startswith("Severity,learned\n") and table.count("\n") == 1 + 6


def test_the_example_of_a_network(released, tmp_path, monkeypatch):
    (tmp_path / "old_net.py").write_text(example(released, "docs/how-to/network.md"))
    monkeypatch.syspath_prepend(tmp_path)
    network = import_module("askew.training.models").build(
        "old_net:build", classes=5, image_size=32
    )
    assert network(torch.rand(2, 1, 32, 32)).shape == (2, 5)
