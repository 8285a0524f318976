"""The parts of the front page that a notebook leaves to the site."""

from dataclasses import dataclass
from typing import Any

from askew.files import book_root
from askew.formats import OVERVIEW
from askew_book.site import front, overview


@dataclass(frozen=True)
class Verdicts:
    """A part of `front.parts`. A notebook shows it as published, and a site its own."""

    part: str = front.EVERY_CLAIM

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        root = book_root()
        html = front.parts(root, overview.read(root / "results"), ".py")[self.part]
        return {"text/html": html, OVERVIEW: {"part": self.part}}
