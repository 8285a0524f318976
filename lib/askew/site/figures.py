"""The published values: each figure's data and every verdict, kept in `results/` for `verify`."""

from collections.abc import Mapping
from pathlib import Path

from nbformat import NotebookNode

from askew.claims import overview
from askew.files import replacing
from askew.media import VEGA_LITE
from askew.site import outputs, vega
from askew.site.chapters import Chapter

FOLDER = "figures"
FRONT_PAGE, PICTURE = "introduction", "chart1.png"  # the README shows its first chart


def folder(results: Path, chapter: str) -> Path:
    return results / FOLDER / chapter


def read(results: Path, chapter: str) -> dict[str, str]:
    return {
        file.name: file.read_text(encoding="utf-8", errors="replace")
        for file in sorted(folder(results, chapter).glob("*.csv"))
    }


def publish(executed: Mapping[Chapter, NotebookNode], order: list[str], results: Path) -> int:
    """Returns how many chapters' values changed. `order` is the book's, by id."""
    claims, changed = overview.read(results), 0
    for chapter, notebook in executed.items():
        data, own = outputs.data(notebook), outputs.claims(notebook, chapter.id)
        if data == read(results, chapter.id) and own == [
            each for each in claims if each["chapter"] == chapter.id
        ]:
            continue
        changed += 1
        claims = [each for each in claims if each["chapter"] != chapter.id] + own
        with replacing(folder(results, chapter.id)) as draft:
            draft.mkdir()
            for name, text in data.items():
                (draft / name).write_bytes(text.encode())
            if chapter.id == FRONT_PAGE:
                chart = dict(outputs.figures(notebook))["chart1"][VEGA_LITE]
                (draft / PICTURE).write_bytes(vega.png(chart, scale=1.5))
    with replacing(results / overview.FILE) as draft:
        overview.write([each for id in order for each in claims if each["chapter"] == id], draft)
    return changed
