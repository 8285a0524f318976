"""The front page's summary of both papers, in words that follow the numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from askew.files import book_root
from askew.formats import OVERVIEW
from askew.metrics import tolerance
from askew.orientation.tables import Result
from askew.page import Prose
from askew.perspective import authors
from askew.perspective.setup import Setup
from askew.perspective.study import PairedStudy
from askew.perspective.wording import between, number
from askew_book.site import front, overview


def in_three_sentences(trend: Sequence[Result], perspective: Setup) -> Prose:
    runs = [{"N": each.run.fully_seen} | each.accuracies | each.by_zone for each in trend]
    means = pd.DataFrame(runs).groupby("N").mean()
    ood, zones = means.accuracy, means.iloc[-1]
    few, many = ood.index.min(), ood.index.max()
    conditions = tolerance.decompose(PairedStudy(perspective).table())
    networks = tolerance.means(conditions[conditions.severity > 0], ["design"])
    r = tolerance.trend(networks.sigma, networks.fraction).r
    return Prose(
        f"- **New poses.** Our networks name an airplane correctly in {ood[few]:.0%} of the poses "
        f"that they never saw it in, after seeing {few} other airplanes from every side, and in "
        f"{ood[many]:.0%} after seeing {many}. A guess is right in {zones.chance:.0%}.\n"
        f"- **Which poses.** With {many}, they are right in {number(zones.band, '.0%')} where the "
        f"picture is a seen one, turned, and in {number(zones.holes, '.1%')} where the airplane "
        "shows an unseen side.\n"
        f"- **Slanted pictures.** Across {len(perspective.designs)} architectures on "
        f"{perspective.data.title}, training on such pictures supplies "
        f"{between(networks.fraction.dropna())} of the tolerance to them (the "
        f"paper: {between(authors.NETWORKS.fraction)}). That share's correlation with the paper's "
        f"score for what an architecture assumes about space is {number(r, 'z.2f')} (the paper: "
        f"{authors.CORRELATION:.2f})."
    )


@dataclass(frozen=True)
class Verdicts:
    """A part of `front.parts`. A notebook shows the published verdicts, and a site its own."""

    part: str = front.EVERY_CLAIM

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        root = book_root()
        html = front.parts(root, overview.read(root / "results"), ".py")[self.part]
        return {"text/html": html, OVERVIEW: {"part": self.part}}
