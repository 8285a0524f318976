"""Finding the glossary's terms in a claim's words."""

import re
from functools import cache

from askew.files import book_root


@cache
def _anchors() -> dict[str, str]:
    """Each term's pattern, longest first, and the id that Sphinx gives its entry."""
    text = (book_root() / "book/glossary.md").read_text(encoding="utf-8")
    terms = sorted(re.findall(r"^(\w[\w -]*)\n  \S", text, re.MULTILINE), key=len, reverse=True)
    return {
        # "Fully seen" also finds "fully-seen", and "Seed" finds "seeds". "G" doesn't find "g".
        f"[{term[0]}{term[0].lower() * (len(term) > 1)}]{re.sub('[ -]', '[ -]', term[1:])}s?": (
            "term-" + term.replace(" ", "-")
        )
        for term in terms
        if term != "Scale"  # in a claim, that is the logit scale
    }


def linked(text: str) -> list[tuple[str, str]]:
    """The text in pieces, each with the anchor of its term, or none. A term is linked once."""
    anchors = dict(_anchors())
    pieces = []
    for piece in re.split(rf"\b({'|'.join(anchors)})\b", text):
        term = next((each for each in anchors if re.fullmatch(each, piece)), "")
        pieces.append((piece, anchors.pop(term, "")))
    return pieces
