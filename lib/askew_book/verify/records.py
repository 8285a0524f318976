"""Whether each published record is what it says."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from askew.errors import AskewError
from askew.runs import store
from askew.runs.record import INDEX, Record
from askew.runs.spec import Spec, with_sources
from askew.settings import digest_of
from askew_book.verify.report import Report


def whole(folder: Path) -> Record:
    """The record, if its name is the hash of its spec and all its files match their checksums."""
    record = Record.read(folder)
    if folder.name != f"{record.kind}-{digest_of(record.spec)}":
        raise AskewError(f"{folder / INDEX} holds another spec than its name says.")
    _ = record.arrays  # reading a file checks it
    if record.has_weights:
        record.weights()
    return record


def check(specs: Sequence[Spec], results: Path, report: Report) -> dict[Spec, Record]:
    """Returns the records that are sound, and whose sources are."""
    sound: dict[Spec, Record] = {}
    for spec in (ordered := with_sources(specs)):
        with report.catching():
            folders = (results / "records" / name for name in spec.forms)
            if not (folder := next(filter(Path.is_dir, folders), None)):
                raise AskewError(f"{spec.name}, the {spec.label}, is missing from {results}.")
            record = whole(folder)
            if all(source in sound for source in spec.sources()):
                if not store.is_made_from(record, spec, sound):
                    names = ", ".join(each.name for each in spec.sources())
                    raise AskewError(f"{spec.name} was not made from the published {names}.")
                for name in record.sources.keys() - {each.name for each in spec.sources()}:
                    store.source(record, name)
                sound[spec] = record
    report.say(f"Checked {len(ordered)} records against their specs and checksums.")
    return sound


def check_others(sound: Mapping[Spec, Record], results: Path, report: Report) -> None:
    """All the other folders of records, such as withdrawn runs, which no chapter lists."""
    others = set(results.glob("records/[!.]*/")) - {record.folder for record in sound.values()}
    for folder in sorted(others):
        with report.catching():
            record = whole(folder)
            for name in record.sources:
                store.source(record, name)
    report.say(f"Checked the other {len(others)} records in {results}.")
