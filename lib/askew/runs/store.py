"""Finding records: in `results/` first, then in the cache."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TypeVar

from askew.errors import AskewError
from askew.runs.options import Options
from askew.runs.record import INDEX, Record
from askew.runs.spec import Spec, with_sources

S = TypeVar("S", bound=Spec)


def cached_folder(spec: Spec, options: Options) -> Path:
    return options.cached / spec.name


def find(specs: Iterable[Spec], options: Options, cache_first: bool = False) -> dict[Spec, Record]:
    """The records that exist for the specs and their sources, and that belong together.

    A record counts only if it was made from the very records found for its sources, so
    two trainings of one spec are never mixed. A run whose weights a missing evaluation
    needs counts only if it still has them.
    """
    ordered = with_sources(specs)
    stored = {spec: _stored(spec, options) for spec in ordered}
    if cache_first:
        stored = {spec: records[::-1] for spec, records in stored.items()}
    need_weights: set[Spec] = set()
    while True:
        found: dict[Spec, Record] = {}
        for spec in ordered:
            for record in stored[spec]:
                lacks_weights = spec in need_weights and not record.has_weights
                if is_made_from(record, spec, found) and not lacks_weights:
                    found[spec] = record
                    break
        needed = {run for spec in ordered if spec not in found and (run := spec.network())}
        if needed <= need_weights:
            return found
        need_weights |= needed


def published(specs: Iterable[Spec]) -> dict[Spec, Record]:
    """What `results/` holds of the specs, whatever the cache has and even with --fresh."""
    return find(specs, Options().without_cache())


def is_published(spec: Spec) -> bool:
    folder = Options().published
    return any((folder / name).is_dir() for name in spec.forms)


def drawn(specs: Sequence[S], train: bool) -> list[S]:
    """Of planned work, what a chapter asks for: all of it with `train`, or else what is published.

    So a fresh clone never trains, and a chapter's switch makes what is still missing.
    """
    return [spec for spec in specs if train or is_published(spec)]


def is_made_from(record: Record, spec: Spec, found: Mapping[Spec, Record]) -> bool:
    """Whether the record's sources are the ones that were found for the spec's."""
    sources = {each.name: each in found and found[each].checksum for each in spec.sources()}
    if record.folder.name == spec.name:
        return record.sources == sources
    # An earlier form has a source that the spec lacks, and lacks one of the spec's.
    return all(record.sources[name] == sources[name] for name in sources.keys() & record.sources)


def source(record: Record, name: str) -> Record:
    """One of the records that this one was made from. It lies beside it, or is published."""
    for folder in record.folder.with_name(name), Options().published / name:
        if folder.is_dir() and (found := Record.read(folder)).checksum == record.sources[name]:
            return found
    raise AskewError(f"{record.folder} was made from a {name} that is no longer stored.")


def _stored(spec: Spec, options: Options) -> list[Record]:
    places = dict.fromkeys([options.published, options.cached])
    folders = [place / name for place in places for name in spec.forms]
    records = [
        Record.read(folder)
        for folder in folders
        if options.usable(folder) or (folder.exists() and spec.obstacle())
    ]
    for record in records:
        if record.spec != spec.forms[record.folder.name]:
            raise AskewError(f"{record.folder / INDEX} holds another spec than its name says.")
    return records
