"""Imports run one way, as docs/architecture.md lists them."""

import ast
import re
from graphlib import TopologicalSorter

from conftest import ROOT

PACKAGE = ROOT / "lib/askew"


def imported(part):
    """The other parts of the package that a folder or file imports, anywhere in its code."""
    names = set()
    for file in part.rglob("*.py") if part.is_dir() else [part]:
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.ImportFrom | ast.Import):
                names |= {f"{getattr(node, 'module', '')}.{each.name}" for each in node.names}
    parts = (name.strip(".").split(".") for name in names)
    return {each[1] for each in parts if each[0] == "askew"} - {part.stem}


IMPORTS = {part.stem: imported(part) for part in PACKAGE.glob("[!_]*") if part.suffix != ".typed"}


def test_no_part_imports_one_that_imports_it():
    assert set(TopologicalSorter(IMPORTS).static_order()) == set(IMPORTS)


def test_each_folder_imports_the_folders_that_the_docs_list():
    rows = re.findall(
        r"^\| `(\w+)/` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.M
    )
    folders = {name for name in IMPORTS if (PACKAGE / name).is_dir()}
    listed = {name: set(re.findall(r"`(\w+)`", cell)) for name, cell in rows}
    assert listed == {name: IMPORTS[name] & folders for name in folders}
