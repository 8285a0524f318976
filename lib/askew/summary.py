"""The front page's summary of both papers, in words that follow the numbers."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from askew.claims import overview
from askew.files import book_root
from askew.media import OVERVIEW
from askew.metrics import tolerance
from askew.orientation.tables import Result
from askew.page import Prose
from askew.perspective import authors
from askew.perspective.setup import Setup
from askew.perspective.study import PairedStudy
from askew.perspective.wording import number
from askew.site.chapters import chapters
from askew.wording import span


def in_three_sentences(trend: Sequence[Result], perspective: Setup) -> Prose:
    runs = [{"N": each.run.fully_seen} | each.accuracies | each.by_zone for each in trend]
    means = pd.DataFrame(runs).groupby("N").mean()
    ood, zones = means.accuracy, means.iloc[-1]
    few, many = ood.index.min(), ood.index.max()
    conditions = tolerance.decompose(PairedStudy(perspective).table())
    networks = tolerance.means(conditions[conditions.severity > 0], ["design"])
    r = tolerance.trend(networks.sigma, networks.fraction).r
    return Prose(
        f"1. **Orientation.** A network names an airplane correctly in {ood[few]:.0%} of the "
        f"orientations that it never saw it in, after seeing {few} other airplanes from every "
        f"side, and in {ood[many]:.0%} after seeing {many}; chance is {zones.chance:.0%}.\n"
        f"2. **Where it succeeds.** It then scores {number(zones.band, '.0%')} where the picture "
        f"is a seen one turned in the image plane, and {number(zones.holes, '.1%')} where the "
        "airplane shows an unseen side.\n"
        f"3. **Perspective.** Across {len(perspective.designs)} architectures on "
        f"{perspective.data.title}, training on warped images supplies a share of "
        f"{span(networks.fraction.dropna())} of the tolerance to them (the "
        f"paper: {span(authors.NETWORKS.fraction)}), and that share correlates "
        f"{number(r, 'z.2f')} with the paper's score of built-in invariance (the paper: "
        f"{authors.CORRELATION:.2f})."
    )


class Verdicts:
    """In a notebook, these are the published ones."""

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        root = book_root()
        links = {id: chapter.link(".py") for id, chapter in chapters(root).items()}
        return {"text/html": overview.html(overview.read(root / "results"), links), OVERVIEW: {}}
