"""Where a chapter's numbers came from: its runs, and the command that makes it again."""

import shlex
from collections.abc import Sequence
from html import escape
from typing import Any

import pandas as pd

from askew.runs import store
from askew.runs.options import Options
from askew.runs.spec import Run
from askew.site.chapters import Chapter
from askew.site.parameters import Values, as_typed

# A stored notebook has its keys sorted.
_COLUMNS = ["Run", "What", "Commit", "Device", "Precision", "Seconds", "Finished", "Scale"]


def command(chapter: Chapter, changed: Values) -> str:
    settings = [
        word for name, value in changed.items() for word in ("-p", f"{name}={as_typed(value)}")
    ]
    return shlex.join(["./run", "--only", chapter.id, *settings])


def runs(chapter: Chapter, values: Values, options: Options) -> list[dict[str, Any]]:
    return [
        {
            "Run": spec.name,
            "What": spec.label,
            "Commit": (record.provenance["commit"] or "unknown")[:7]
            + " with edits" * record.provenance["uncommitted_edits"],
            "Device": record.provenance["device"],
            "Precision": record.provenance["precision"],
            "Seconds": round(record.provenance["seconds"]),
            "Finished": record.provenance["finished"][:16].replace("T", " ") + " UTC",
            "Scale": record.provenance["scale"],
        }
        for spec, record in store.find(chapter.specs(values), options).items()
        if isinstance(spec, Run)
    ]


def html(rows: Sequence[dict[str, Any]], command: str, notebook: str) -> str:
    """`notebook` is the link to the executed one."""
    listing = "<p><strong>Runs:</strong> none.</p>"
    if rows:
        # A notebook that an earlier release left in the output folder may lack a column.
        table = pd.DataFrame(rows, columns=_COLUMNS).fillna("")
        devices, scales = (escape(", ".join(table[key].unique())) for key in ("Device", "Scale"))
        listing = (
            f"<details><summary><strong>Runs:</strong> {len(table)} at scale {scales}, trained in "
            f"{table.Seconds.sum() / 60:.1f} minutes on {devices}</summary>"
            f'<div class="askew-table">{table.to_html(index=False, border=0)}</div></details>'
        )
    return (
        f'<div class="askew-provenance" id="askew-provenance">{listing}'
        f'<p><strong>Rebuild</strong> this page with the command below, or <a href="{notebook}" '
        f"download>download the notebook</a>.</p><pre>{escape(command)}</pre></div>"
    )
