"""The front page's table of all claims."""

import json
from collections import Counter
from collections.abc import Mapping, Sequence
from html import escape
from pathlib import Path
from typing import Any, get_args

from askew.claims.claim import badge
from askew.claims.findings import Verdict
from askew.errors import AskewError

Entry = dict[str, Any]

FILE = "claims.json"
KEYS = "id", "chapter", "claim", "paper", "ours", "n", "scale", "verdict"
# Of claims that have a protocol. A file from an earlier release lacks them.
STAGES = {"pilot": None, "confirmed": False}


def complete(entry: Entry) -> Entry:
    """With all of its keys, in their order."""
    return {key: (STAGES | entry)[key] for key in (*KEYS, *STAGES)}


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

    def menu(name: str, options: Mapping[Any, int]) -> str:
        listed = "".join(
            f'<option value="{key}">{key} ({n})</option>' for key, n in options.items()
        )
        select = f'<select name="{name}"><option value="">all</option>{listed}</select>'
        return f"<label>{name.title()} {select}</label>"

    def row(entry: Entry) -> str:
        details = {"Paper": entry["paper"], "Ours": entry["ours"], "Scale": entry["scale"]}
        small = "".join(
            f"<small>{key}: {escape(text)}</small>" for key, text in details.items() if text
        )
        link = escape(f"{links.get(entry['chapter'], '')}#{entry['id']}")
        return (
            f'<tr data-paper="{paper(entry)}" data-verdict="{entry["verdict"]}">'
            f'<td><a href="{link}">{entry["id"]}</a></td>'
            f"<td><details><summary>{escape(entry['claim'])}</summary>{small}</details></td>"
            f"<td>{badge(entry['verdict'])}</td></tr>"
        )

    menus = menu("paper", Counter(map(paper, entries))) + menu("verdict", counts(entries))
    return (
        f'<div class="askew-overview"><p>{menus}<output>{len(entries)} claims</output></p><table>'
        "<thead><tr><th>Claim</th><th>What the paper says</th><th>Verdict</th></tr></thead>"
        f"<tbody>{''.join(map(row, entries))}</tbody></table></div>"
    )
