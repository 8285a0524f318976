"""Where a chapter's numbers came from: its runs, and the command that makes it again."""

import shlex
from collections.abc import Sequence
from typing import Any

from askew.runs import store
from askew.runs.options import Options
from askew.runs.spec import Run
from askew_book.site import templates
from askew_book.site.chapters import Chapter
from askew_book.site.parameters import Values, as_typed
from askew_book.site.private import public

# A stored notebook has its keys sorted.
_COLUMNS = ["Run", "What", "Commit", "Device", "Precision", "Seconds", "Finished", "Scale"]


def command(
    chapter: Chapter, changed: Values, swept: Sequence[Values] = ({},), name: str | None = None
) -> str:
    words = ["./run", "--only", chapter.id]
    swept = [public(each, swept) for each in swept]
    for key, value in public(changed).items():
        words += ["-p", f"{key}={as_typed(value)}"]
    for key in swept[0]:
        values = (each[key] for each in swept)
        typed = (
            f"[{as_typed(each)}]" if isinstance(each, list) else as_typed(each) for each in values
        )
        words += ["--sweep", f"{key}={','.join(dict.fromkeys(typed))}"]
    return shlex.join(words + (["--name", name] if name else []))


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
    return str(
        templates.render(
            "provenance.html", runs=rows, columns=_COLUMNS, command=command, notebook=notebook
        )
    )
