"""Executing chapters and building the site, without ever leaving half of one."""

import errno
import os
import shutil
import subprocess
import sys
import textwrap
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from askew.claims import overview
from askew.errors import AskewError, DiskFull
from askew.files import UNFINISHED, locked, replacing
from askew.runs.options import Options
from askew.site import front, notebooks, outputs, pages, provenance, reruns
from askew.site.chapters import Chapter, chapters
from askew.site.markup import STATIC, vega_script
from askew.site.parameters import Values

# Jupyter Book's input and its memory of it, kept so that one changed page rebuilds quickly.
SOURCE = ".source"


def build(
    root: Path, values: Mapping[Chapter, Values], options: Options, out: Path, partial: bool = False
) -> None:
    """Execute these chapters. The others keep the notebooks that `out` has of them.

    In a `partial` build, a chapter with changed parameters is a rerun: it is shown beside the
    published one, and the book's verdicts stay as they are.
    """
    again = [chapter for chapter in values if partial and reruns.changes(chapter, values[chapter])]
    executed = _execute(values, again, options, out)
    with locked(out / "html") as lock:
        for left in out.glob(f"{UNFINISHED}*/"):  # by a command that was killed
            shutil.rmtree(left, ignore_errors=True)
        _assemble(root, executed, again, options, out, lock)


def _assemble(
    root: Path,
    executed: dict[Chapter, NotebookNode],
    again: list[Chapter],
    options: Options,
    out: Path,
    lock: int,
) -> None:
    claims = overview.read(out) or overview.read(options.results)
    for chapter in executed.keys() - again:
        claims = [entry for entry in claims if entry["chapter"] != chapter.id]
        claims += outputs.claims(executed[chapter], chapter.id)
    every = chapters(root)
    claims = [entry for id in every for entry in claims if entry["chapter"] == id]
    for chapter in every.values():
        if (
            chapter not in executed
            and (kept := out / "notebooks" / chapter.link(".ipynb")).exists()
        ):
            executed[chapter] = nbformat.read(kept, as_version=4)

    print("Building the site", file=sys.stderr)
    _stage(root, executed, front.parts(root, claims, ".html"), out / SOURCE)
    html = _run_jupyter_book(out / SOURCE, lock)
    with (
        replacing(out / "html") as site,
        replacing(out / "notebooks") as folder,
        replacing(out / overview.FILE) as listed,
    ):
        shutil.copytree(html, site)
        for chapter, notebook in executed.items():
            _write(site, pages.downloads(chapter, notebook))
            _write(folder, {chapter.link(".ipynb"): pages.as_text(notebook)})
        overview.write(claims, listed)
    (out / "failed.ipynb").unlink(missing_ok=True)


def page(root: Path, chapter: Chapter, out: Path) -> Path:
    return out / "html" / chapter.file.relative_to(root).with_suffix(".html")


def _execute(
    values: Mapping[Chapter, Values], again: list[Chapter], options: Options, out: Path
) -> dict[Chapter, NotebookNode]:
    """Each notebook has what its page adds under `askew` in its metadata."""
    compared = [chapter for chapter in again if chapter.is_published()]
    tasks = [notebooks.Task(chapter, given, options) for chapter, given in values.items()]
    tasks += [notebooks.Task(chapter, {}, options.without_cache()) for chapter in compared]
    try:
        done = notebooks.execute_all(tasks, options.jobs)
    except notebooks.ChapterFailed as error:
        nbformat.write(error.notebook, kept := out / "failed.ipynb")
        raise AskewError(f"{error}\nThe site is as it was. The traceback is in {kept}.") from error
    executed = dict(zip(values, done, strict=False))
    published = dict(zip(compared, done[len(values) :], strict=True))
    for chapter, notebook in executed.items():
        changed = reruns.changes(chapter, values[chapter])
        about: dict[str, object] = {
            "command": provenance.command(chapter, changed),
            "runs": provenance.runs(chapter, values[chapter], options),
        }
        if chapter in again:
            before = published.get(chapter, nbformat.v4.new_notebook())
            claims = (outputs.claims(each, chapter.id) for each in (notebook, before))
            about |= {
                "notice": reruns.notice(chapter, changed, *claims),
                "published": dict(outputs.figures(before)),
            }
        notebook.metadata["askew"] = about
    return executed


def _stage(
    root: Path, executed: Mapping[Chapter, NotebookNode], parts: Mapping[str, str], source: Path
) -> None:
    files = {
        name: (root / name).read_text(encoding="utf-8") for name in ("_config.yml", "_toc.yml")
    }
    files |= {f"_static/{file.name}": file.read_text(encoding="utf-8") for file in STATIC.iterdir()}
    table = parts[front.EVERY_CLAIM]
    # Indented, so that no line of it can end the fence.
    raw = f"```{{raw}} html\n\n{textwrap.indent(table, '    ')}\n```"
    for file in root.glob("book/*.md"):
        files[f"book/{file.name}"] = file.read_text(encoding="utf-8").replace(front.PLACE, raw)
    for chapter in chapters(root).values():
        done = executed.get(chapter)
        notebook = pages.staged(chapter, done, table, parts) if done else pages.stub(chapter)
        files[f"book/{chapter.link('.ipynb')}"] = pages.as_text(notebook)
    # Sphinx would keep what it knew of a page that is gone.
    present = (file for file in source.glob("book/**/*") if file.is_file())
    if any(file.relative_to(source).as_posix() not in files for file in present):
        shutil.rmtree(source)
    # Bundling Vega takes a second, so it is done once for each version.
    if not (source / (stamp := f"vega-{version('vl-convert-python')}")).exists():
        files |= {"_static/vega.js": vega_script(), stamp: ""}
    _write(source, files)


def _write(folder: Path, files: Mapping[str, str]) -> None:
    """A file that stays the same keeps its date, by which Sphinx knows to skip it."""
    for name, text in files.items():
        file, content = folder / name, text.encode()
        if not (file.exists() and file.read_bytes() == content):
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(content)


def _run_jupyter_book(source: Path, lock: int) -> Path:
    """It holds the lock too, as it goes on if this process is killed."""
    code = f"{notebooks.SKIP_SLOW_IMPORT}; from jupyter_book.cli.main import main; main()"
    command = [sys.executable, "-c", code]
    built, finished = source / "_build", source / "finished"
    # What a failed or interrupted build left behind can't be trusted.
    if not finished.exists():
        shutil.rmtree(built, ignore_errors=True)
    finished.unlink(missing_ok=True)
    done = subprocess.run(
        [*command, "build", source, "-W", "--keep-going", "-q"],
        capture_output=True,
        text=True,
        pass_fds=[lock],
    )
    if os.strerror(errno.ENOSPC) in done.stderr:
        raise DiskFull(source.parent / "html")
    if done.returncode:
        raise AskewError(f"Jupyter Book failed, so the site is as it was.\n{done.stderr}")
    finished.touch()
    return built / "html"
