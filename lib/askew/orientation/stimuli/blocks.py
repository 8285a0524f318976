"""The blocks of views in which a frozen network's features are cached.

Asking for more views leaves the first ones as they were. So a set of any size is a run of the same
blocks, and a view's features are computed once, always in the same batch.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, count, pairwise, takewhile

from askew.orientation.stimuli import objects
from askew.orientation.stimuli.views import Views
from askew.runs.spec import Made
from askew.trainers.recipe import Recipe


@dataclass(frozen=True, kw_only=True)
class Block(Made):
    """The `views` from `start` on."""

    views: Views
    start: int
    backbone: str
    revision: int

    def checks(self) -> tuple[str, ...]:
        return "frozen", "network:outside"

    def __len__(self) -> int:
        return self.views.count - self.start

    @property
    def file(self) -> str:
        """Within the cache."""
        return f"features/{objects.key(self.views.category)}-{self.digest}.npy"


def of_set(views: Views, recipe: Recipe) -> list[Block]:
    """The last may reach beyond the set's end."""
    edges = pairwise(chain([0, 10, 25, 50, 100, 250], count(500, 500)))
    backbone = recipe.checkpoint or f"{recipe.architecture} {recipe.source_sha256}"
    return [
        Block(
            views=replace(views, count=end),
            start=start,
            backbone=backbone,
            revision=recipe.revision,
        )
        for start, end in takewhile(lambda edge: edge[0] < views.count, edges)
    ]


def sizes(sets: Iterable[Views], recipe: Recipe) -> dict[str, int]:
    """How many views each of the sets' files holds."""
    return {block.file: len(block) for views in sets for block in of_set(views, recipe)}
