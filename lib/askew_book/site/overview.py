"""The table of all claims, and the file that holds them."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, get_args

from askew.claims.findings import Verdict
from askew.errors import AskewError
from askew_book.site import templates

Entry = dict[str, Any]

FILE = "claims.json"
KEYS = "id", "chapter", "claim", "paper", "ours", "n", "scale", "verdict"
# A stored file from an earlier release lacks these keys.
_ADDED = {"pilot": None, "confirmed": False, "test": None, "first": None}
OWN = "beyond"  # the folder of the chapters whose questions are ours, and no paper's


def complete(entry: Entry) -> Entry:
    """With all of its keys, in their order."""
    return {key: (_ADDED | entry)[key] for key in (*KEYS, *_ADDED)}


def read(folder: Path) -> list[Entry]:
    file = folder / FILE
    if not file.exists():
        return []
    try:
        return [complete(entry) for entry in json.loads(file.read_bytes())]
    except (ValueError, LookupError, TypeError) as error:
        raise AskewError(f"{file} is damaged ({error!r}). Restore it, or delete it.") from error


def write(entries: Sequence[Entry], file: Path) -> None:
    text = json.dumps(entries, indent=1, ensure_ascii=False, allow_nan=False)
    file.write_text(text + "\n", encoding="utf-8")


def paper(entry: Entry) -> str:
    return str(entry["chapter"].partition("/")[0])


def counts(entries: Sequence[Entry]) -> dict[Verdict, int]:
    found = Counter(entry["verdict"] for entry in entries)
    return {verdict: found[verdict] for verdict in get_args(Verdict)}


def html(entries: Sequence[Entry], links: Mapping[str, str]) -> str:
    """The table, with the menus by which static/claims.js filters it."""
    rows = [complete(entry) | {"part": paper(entry)} for entry in entries]
    menus = {"parts": Counter(map(paper, entries)), "verdicts": counts(entries)}
    return str(templates.render("overview.html", rows=rows, links=links, own=OWN, **menus))
