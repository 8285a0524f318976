"""What a notebook says of itself away from the site: its version, and where its numbers are from.

The site's pages leave both cells out.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from IPython.display import HTML
from nbformat import NotebookNode, v4

from askew.files import book_root
from askew.runs.options import Options
from askew_book.site import front, provenance, reruns
from askew_book.site.chapters import Chapter, chapters


def add_cells(notebook: NotebookNode, chapter: Chapter, root: Path) -> None:
    edition, about = front.edition(root), notebook.metadata["askew"]
    install = "`pip install .` in a checkout of that version"
    if edition.address and edition.commit:
        install = f"`pip install git+{edition.address}@{edition.commit}`"
    note = f"This notebook is for askew {edition.version}. To install that, run {install}."
    code = (
        "from askew_book.site.standalone import show_provenance\n\n"
        f'show_provenance("{chapter.id}", globals())'
    )
    html = provenance.html(about["runs"], about["command"])
    shown = [v4.new_output("display_data", {"text/html": html})]
    hidden = {"tags": ["remove-cell"]}
    notebook.cells.insert(0, v4.new_markdown_cell(note, id="version", metadata=hidden))
    notebook.cells.append(v4.new_code_cell(code, id="provenance", outputs=shown, metadata=hidden))


def show_provenance(id: str, variables: Mapping[str, Any]) -> HTML:
    """The runs that a chapter reads with these parameters, and the command that builds its page."""
    chapter = chapters(book_root())[id]
    values = {name: variables[name] for name in chapter.parameters}
    runs = provenance.runs(chapter, values, Options())
    return HTML(provenance.html(runs, reruns.Rerun(chapter, values).command))
