"""What an executed notebook holds: the data of its charts and tables, and its claims."""

from collections.abc import Iterator
from typing import Any

from nbformat import NotebookNode

from askew.claims.overview import Entry, complete
from askew.media import CLAIMS, TABLE, VEGA_LITE


def displays(cell: NotebookNode) -> list[dict[str, Any]]:
    return [output.data for output in cell.get("outputs", []) if "data" in output]


def figures(notebook: NotebookNode) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each chart and table, named chart1, chart2, table1 and so on."""
    counts = {"chart": 0, "table": 0}
    for cell in notebook.cells:
        for display in displays(cell):
            if kind := "chart" if VEGA_LITE in display else "table" * (TABLE in display):
                counts[kind] += 1
                yield f"{kind}{counts[kind]}", display


def csv(display: dict[str, Any]) -> str | None:
    """A chart has none unless `page.described` gave it some."""
    found = (
        display[TABLE] if TABLE in display else display[VEGA_LITE].get("usermeta", {}).get("csv")
    )
    return None if found is None else str(found)


def data(notebook: NotebookNode) -> dict[str, str]:
    """By file name."""
    return {f"{name}.csv": text for name, display in figures(notebook) if (text := csv(display))}


def claims(notebook: NotebookNode, chapter: str) -> list[Entry]:
    return [
        complete(entry | {"chapter": chapter})
        for cell in notebook.cells
        for display in displays(cell)
        for entry in display.get(CLAIMS, {}).get("claims", [])
    ]
