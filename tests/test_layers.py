"""Imports run one way, as docs/architecture.md lists them."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter

import pytest
from conftest import ROOT

PACKAGE = ROOT / "lib/askew"


def imports(part):
    """All that a folder or file imports, anywhere in its code. `from a import b` gives a.b."""
    names = set()
    for file in part.rglob("*.py") if part.is_dir() else [part]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom | ast.Import):
                names |= {f"{getattr(node, 'module', '')}.{each.name}" for each in node.names}
    return {name.strip(".") for name in names}


def ours(part):
    return {name.removeprefix("askew.") for name in imports(part) if name.startswith("askew.")}


def has_file(module):
    path = PACKAGE / module.replace(".", "/")
    return path.with_suffix(".py").exists() or (path / "__init__.py").exists()


PARTS = {
    part.stem: part for part in PACKAGE.glob("[!_]*") if has_file(part.name.removesuffix(".py"))
}
IMPORTS = {
    name: {each.partition(".")[0] for each in ours(part)} - {name} for name, part in PARTS.items()
}


def test_no_part_imports_one_that_imports_it():
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(IMPORTS)


def test_each_folder_imports_the_folders_that_the_docs_list():
    rows = re.findall(
        r"^\| `(\w+)/` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M
    )
    folders = {name for name in IMPORTS if PARTS[name].is_dir()}
    listed = {name: set(re.findall(r"`(\w+)`", cell)) for name, cell in rows}
    assert listed == {name: IMPORTS[name] & folders for name in folders}


@pytest.mark.parametrize("folder", ["renderers", "trainers", "metrics", "runs", "claims", "site"])
def test_what_both_papers_share_knows_neither(folder):
    assert not IMPORTS[folder] & {"orientation", "perspective"}


def test_metrics_know_no_spec_record_or_chart():
    assert IMPORTS["metrics"] <= {"allowed", "errors", "renderers", "streams"}
    assert not {name.partition(".")[0] for name in imports(PARTS["metrics"])} & {"altair", "torch"}


def test_training_imports_neither_jupyter_nor_altair():
    """For every chapter's runs and every maker, as `train` may run where neither is installed."""
    code = """
import pkgutil, sys
import askew.cli, askew.runs.slurm.executor, askew.runs.slurm.task
from askew.files import book_root
from askew.runs.spec import with_sources
from askew.site.chapters import chapters
for chapter in chapters(book_root()).values():
    for maker in {spec.maker for spec in with_sources(chapter.specs({}))}:
        pkgutil.resolve_name(maker)
print(*{name.partition(".")[0] for name in sys.modules})
"""
    loaded = subprocess.check_output([sys.executable, "-c", code], cwd=ROOT / "lib", text=True)
    book = {"altair", "vl_convert", "IPython", "jupytext", "nbformat", "papermill", "sphinx"}
    assert "torch" in loaded.split() and not book.intersection(loaded.split())
