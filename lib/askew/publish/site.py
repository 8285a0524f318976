"""Executing chapters and building the site, without ever leaving half of one."""

import shutil
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat

from askew.errors import AskewError
from askew.files import replacing
from askew.page import VEGA_LITE
from askew.publish import notebooks
from askew.publish.chapters import Chapter, chapters
from askew.publish.markup import STATIC, chart_html, vega_script
from askew.publish.parameters import Values
from askew.runs.options import Options


def build(root: Path, values: Mapping[Chapter, Values], options: Options, out: Path) -> None:
    """Execute these chapters. The others keep the notebooks that `out` has of them."""
    with TemporaryDirectory(prefix=".unfinished-", dir=out) as scratch:
        executed, source = Path(scratch, "notebooks"), Path(scratch, "source")
        for chapter in chapters(root).values():
            name = chapter.file.relative_to(root / "book").with_suffix(".ipynb")
            (executed / name).parent.mkdir(parents=True, exist_ok=True)
            if chapter in values:
                print(f"Executing {chapter.id}", file=sys.stderr)
                _execute(chapter, values[chapter], options, executed / name, out)
            elif (out / "notebooks" / name).exists():
                shutil.copy(out / "notebooks" / name, executed / name)
            _stage(chapter, executed / name, source / "book" / name)

        print("Building the site", file=sys.stderr)
        html = _run_jupyter_book(root, source)
        for folder in html, executed:
            with replacing(out / folder.name) as draft:
                folder.rename(draft)
    (out / "failed.ipynb").unlink(missing_ok=True)


def page(root: Path, chapter: Chapter, out: Path) -> Path:
    return out / "html" / chapter.file.relative_to(root).with_suffix(".html")


def _execute(chapter: Chapter, values: Values, options: Options, target: Path, out: Path) -> None:
    try:
        notebooks.execute(chapter, values, options, target)
    except AskewError as error:
        kept = target.replace(out / "failed.ipynb")
        raise AskewError(f"{error}\nThe site is as it was. The traceback is in {kept}.") from error


def _stage(chapter: Chapter, executed: Path, target: Path) -> None:
    """Write the notebook as the site takes it: with its charts as HTML."""
    target.parent.mkdir(parents=True, exist_ok=True)
    if not executed.exists():
        note = f"This chapter has not been executed here. `./run --only {chapter.id}` does that."
        target.with_suffix(".md").write_text(f"# {chapter.title}\n\n{note}\n", encoding="utf-8")
        return
    notebook = nbformat.read(executed, as_version=4)
    for cell in notebook.cells:
        for tag in {"parameters", "runs"}.intersection(cell.metadata.get("tags", [])):
            prompts = {"code_prompt_show": f"Show the {tag}", "code_prompt_hide": f"Hide the {tag}"}
            cell.metadata["mystnb"] = prompts
        for output in cell.get("outputs", []):
            if VEGA_LITE in output.get("data", {}):
                output.data = {"text/html": chart_html(output.data[VEGA_LITE])}
    nbformat.write(notebook, target)


def _run_jupyter_book(root: Path, source: Path) -> Path:
    for name in "_config.yml", "_toc.yml":
        shutil.copy(root / name, source)
    shutil.copytree(STATIC, source / "_static")
    (source / "_static" / "vega.js").write_text(vega_script(), encoding="utf-8")
    command = [sys.executable, "-c", "from jupyter_book.cli.main import main; main()"]
    done = subprocess.run(
        [*command, "build", source, "-W", "--keep-going", "-q"], capture_output=True, text=True
    )
    if done.returncode:
        raise AskewError(f"Jupyter Book failed, so the site is as it was.\n{done.stderr}")
    return source / "_build" / "html"
