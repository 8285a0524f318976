"""Copying finished records from the cache to `results/`."""

from collections.abc import Sequence

from askew.errors import AskewError, InputError
from askew.runs import store
from askew.runs.options import Options
from askew.runs.record import INDEX, Record
from askew.runs.spec import Spec, with_sources
from askew.settings import as_typed
from askew_book.site.chapters import Chapter
from askew_book.site.parameters import Values


def check_values(chapter: Chapter, values: Values) -> None:
    """`results/` is for a chapter's own runs, and for those that a switch adds to them."""
    own = set(chapter.specs({}))
    switched = set(chapter.specs({name: on for name, on in values.items() if on is True}))
    if not set(chapter.specs(values)) <= (switched if own <= switched else own):
        typed = ", ".join(f"{name}={as_typed(value)}" for name, value in values.items())
        raise InputError(
            f"With {typed}, {chapter.id} has runs that the published book doesn't show, so "
            "nothing was published. To publish them, make these values the chapter's defaults."
        )


def publish(specs: Sequence[Spec], options: Options) -> tuple[list[Spec], list[Spec]]:
    """Returns the specs that were copied, and those that are still to be made.

    A run is finished when every evaluation that is asked of its weights is.
    """
    found = store.find(specs, options, cache_first=True)
    unfinished = [spec for spec in with_sources(specs) if spec not in found]
    waiting = {spec.network() for spec in unfinished}
    with_weights = {spec.network() for spec in found if spec.publishes_weights}
    indexes = options.published.glob(f"[!.]*/{INDEX}")
    published = {index.parent.name: Record.read(index.parent) for index in indexes}

    def is_new(spec: Spec) -> bool:
        new = found[spec]
        old = published.get(new.folder.name)
        if old is None or (old.checksum, old.sources) != (new.checksum, new.sources):
            return True
        return spec in with_weights and new.has_weights and not old.has_weights

    new = [spec for spec in found if waiting.isdisjoint(with_sources([spec])) and is_new(spec)]
    _check({found[spec].folder.name: found[spec] for spec in new}, published)
    for spec in new:
        record = found[spec]
        weights = spec in with_weights and record.has_weights
        record.copy(options.published / record.folder.name, weights)
        for name in record.sources.keys() - {each.name for each in spec.sources()}:
            store.source(record, name).copy(options.published / name, with_weights=False)
    return new, unfinished


def _check(new: dict[str, Record], published: dict[str, Record]) -> None:
    """Refuse what no commit can make again, and what would strand a published record."""
    for name, record in (published | new).items():
        if name in new and record.provenance["uncommitted_edits"]:
            raise AskewError(
                f"{name} was made by code with uncommitted edits, so nothing was published. "
                "Commit the code, then train again with --fresh."
            )
        if name in new and not record.provenance["commit"]:
            raise AskewError(
                f"{name} was made outside a git checkout, so no commit is known that makes it, "
                "and nothing was published. Train again with --fresh in a checkout, or from a "
                "pack of one."
            )
        for source, checksum in record.sources.items():
            if source in new and new[source].checksum != checksum:
                raise AskewError(
                    f"The published {name} was made from the {source} that this would replace, "
                    "so nothing was published. Make the whole book anew with train --fresh, "
                    "then publish without --only."
                )
