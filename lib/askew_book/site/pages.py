"""From an executed notebook to the one that Jupyter Book turns into a page."""

import copy
import json
import re
from collections.abc import Mapping
from typing import Any

import nbformat
from nbformat import NotebookNode

from askew.formats import CLAIMS, OVERVIEW, UNMET, VEGA_LITE
from askew_book.site import outputs, provenance, templates
from askew_book.site.chapters import Chapter
from askew_book.site.markup import chart_html

_SET_UP = {"parameters", "injected-parameters", "runs"}


def as_text(notebook: NotebookNode) -> str:
    """Without the checks of `nbformat.writes`, which would cost seconds over a whole book."""
    return json.dumps(notebook, ensure_ascii=False, sort_keys=True)


def downloads(chapter: Chapter, notebook: NotebookNode) -> dict[str, str]:
    """The files that the page links to, by their path in the site."""
    tables = outputs.data(notebook) | notebook.metadata.get("askew", {}).get("tables", {})
    # Without the byte-order mark, Excel would garble Greek letters.
    files = {name: f"\ufeff{text}" for name, text in tables.items()}
    # papermill would carry what the page says of this execution into the next.
    metadata = {key: value for key, value in notebook.metadata.items() if key != "askew"}
    files[f"{chapter.file.stem}.ipynb"] = as_text(NotebookNode({**notebook, "metadata": metadata}))
    return offered(chapter.id, files)


def offered(folder: str, texts: Mapping[str, str]) -> dict[str, str]:
    """Each file, and beside it the script by which static/downloads.js saves it."""
    files = dict(texts) | {
        f"{name}.js": f"askewSaveText(document.currentScript.dataset.name, {json.dumps(text)});"
        for name, text in texts.items()
    }
    return {f"downloads/{folder}/{name}": text for name, text in files.items()}


def stub(chapter: Chapter) -> NotebookNode:
    """For a chapter that has not been executed. It keeps the headings that others link to."""
    note = f"This chapter has not been executed here. `./run --only {chapter.id}` does that."
    headings = re.findall(r"^# (## .+)", chapter.file.read_text(encoding="utf-8"), re.MULTILINE)
    text = "\n\n".join([f"# {chapter.title}", note, *headings])
    return nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell(text, id="stub")])


def staged(
    chapter: Chapter, executed: NotebookNode, overview: str, parts: Mapping[str, str] | None = None
) -> NotebookNode:
    """With charts as HTML, downloads, provenance and, after a rerun, the published figures.

    An output may ask for one of the front page's `parts`, or else for the `overview` of all claims.
    """
    notebook = copy.deepcopy(executed)
    notebook.cells = [
        cell for cell in notebook.cells if "remove-cell" not in cell.metadata.get("tags", [])
    ]
    # The folds of parameters and runs go to the end, so that the answer follows the question.
    notebook.cells.sort(key=lambda cell: not _SET_UP.isdisjoint(cell.metadata.get("tags", [])))
    about = notebook.metadata.pop("askew", {})
    folder = "../" * (chapter.id.count("/") + 1) + f"downloads/{chapter.id}"
    published = about.get("published", {})
    for name, display in list(outputs.figures(notebook)):
        html = figure(display) + _links(chapter, name, display, folder)
        if name in published:
            html = str(templates.render("beside.html", new=html, published=figure(published[name])))
        display.clear()
        display["text/html"] = html
    for cell in notebook.cells:
        for tag in {"parameters", "runs"}.intersection(cell.metadata.get("tags", [])):
            what = "the parameters" if tag == "parameters" else "the code that chooses the runs"
            prompts = {"code_prompt_show": f"Show {what}", "code_prompt_hide": f"Hide {what}"}
            cell.metadata["mystnb"] = prompts
        for display in outputs.displays(cell):
            display.pop(CLAIMS, None)
            display.pop(UNMET, None)
            if (asked := display.pop(OVERVIEW, None)) is not None:
                display["text/html"] = (parts or {}).get(asked.get("part"), overview)
    if notice := about.get("notice"):
        notebook.cells.insert(1, html_cell(notice, "notice"))
    if "runs" in about:
        link = f"{folder}/{chapter.file.stem}.ipynb"
        notebook.cells.append(
            html_cell(provenance.html(about["runs"], about["command"], link), "runs")
        )
    return notebook


def figure(display: dict[str, Any]) -> str:
    if VEGA_LITE not in display:
        return str(display["text/html"])
    return chart_html(
        {key: value for key, value in display[VEGA_LITE].items() if key != "usermeta"}
    )


def _links(chapter: Chapter, name: str, display: dict[str, Any], folder: str) -> str:
    has = {"has_data": bool(outputs.csv(display)), "is_chart": VEGA_LITE in display}
    return str(templates.render("downloads.html", chapter=chapter, name=name, folder=folder, **has))


def html_cell(html: str, id: str) -> NotebookNode:
    output = nbformat.v4.new_output("display_data", {"text/html": html})
    # Jupyter Book skips a cell that has no source.
    hidden = {"tags": ["remove-input"]}
    return nbformat.v4.new_code_cell(f"# {id}", id=id, outputs=[output], metadata=hidden)
