"""Write tests/released.tar.xz: what a release promised, which tests/test_released.py holds us to.

    python tools/record_release.py CHECKOUT

CHECKOUT is a copy of the release, commit 98e51a4. The archive has its chapters, the pages of its
docs that hold Python, and `listing.json`.
"""

import ast
import contextlib
import inspect
import io
import json
import re
import sys
import tarfile
from dataclasses import fields, is_dataclass
from importlib import import_module
from pathlib import Path
from typing import Any

ARCHIVE = Path(__file__).resolve().parent.parent / "tests/released.tar.xz"
COMMANDS = "build", "train", "publish", "verify", "analyze", "views", "cache"


def defined(file: Path) -> list[str]:
    """The names that a module defines, as against those that it imports for its own use."""
    names = []
    for node in ast.parse(file.read_bytes()).body:
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            names.append(node.name)
        elif isinstance(node, ast.Assign | ast.AnnAssign):
            targets = node.targets if isinstance(node, ast.Assign) else [node.target]
            parts = (part for target in targets for part in ast.walk(target))
            names += [
                part.id
                for part in parts
                if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store)
            ]
    return names


def parameters(thing: Any) -> list[tuple[str, str, bool]] | None:
    """Each one's name, its kind and whether it is required. None for what takes none."""
    if not (callable(thing) and (inspect.isclass(thing) or inspect.isroutine(thing))):
        return None
    try:
        found = inspect.signature(thing).parameters.values()
    except ValueError:  # an exception's class
        return None
    return [(each.name, each.kind.name, each.default is each.empty) for each in found]


def names(file: Path, module: str) -> dict[str, Any]:
    """The public names with their parameters, and a class's members as `Class.member`."""
    content, found = import_module(module), {}
    for name in [*defined(file), *getattr(content, "__all__", [])]:
        found[name] = parameters(thing := getattr(content, name))
        if inspect.isclass(thing):
            ours = (base for base in thing.__mro__ if base.__module__.startswith("askew"))
            members = {member for base in ours for member in vars(base)}
            # A field is one of the class's parameters.
            members -= {each.name for each in fields(thing)} if is_dataclass(thing) else set()
            for member in sorted(each for each in members if not each.startswith("_")):
                found[f"{name}.{member}"] = parameters(getattr(thing, member))
    return {name: each for name, each in found.items() if not name.startswith("_")}


def flags(command: str) -> list[str]:
    with contextlib.redirect_stdout(io.StringIO()) as said, contextlib.suppress(SystemExit):
        import_module("askew.cli").main([command, "--help"])
    return sorted(set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", said.getvalue())))


def listing(root: Path) -> dict[str, Any]:
    sys.path.insert(0, str(root / "lib"))
    import_module("askew.training.models")  # before anything renders
    with_sources = import_module("askew.runs.spec").with_sources
    files = {
        ".".join(file.relative_to(root / "lib").with_suffix("").parts).removesuffix(
            ".__init__"
        ): file
        for file in sorted(root.glob("lib/askew/**/*.py"))
        if file.name != "__main__.py"
    }
    claims = json.loads((root / "results/claims.json").read_bytes())
    return {
        "modules": {module: names(file, module) for module, file in files.items()},
        "flags": {command: flags(command) for command in COMMANDS},
        "chapters": {
            id: {
                "parameters": list(chapter.parameters),
                "records": [spec.name for spec in with_sources(chapter.specs({}))],
                "verdicts": {
                    each["id"]: each["verdict"] for each in claims if each["chapter"] == id
                },
            }
            for id, chapter in import_module("askew.publish.chapters").chapters(root).items()
        },
        "records": {
            file.parent.name: {
                "checksum": json.loads(file.read_bytes())["checksum"],
                "files": sorted(each.name for each in file.parent.iterdir()),
            }
            for file in sorted(root.glob("results/*/record.json"))
        },
    }


def main(root: Path) -> None:
    pages = [file for file in root.glob("docs/**/*.md") if "```py" in file.read_text()]
    kept = sorted([root / "_toc.yml", *root.glob("book/**/*.py"), *pages])
    contents = {file.relative_to(root).as_posix(): file.read_bytes() for file in kept}
    contents["listing.json"] = json.dumps(listing(root), indent=1).encode()
    with tarfile.open(ARCHIVE, "w:xz") as archive:
        for name, content in contents.items():
            entry = tarfile.TarInfo(name)  # with no date or owner, so the archive repeats
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
