"""Whether the book has all its chapters, and each published record is what it says."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from askew.errors import AskewError
from askew.runs import store
from askew.runs.record import INDEX, Record
from askew.runs.spec import Spec, with_sources
from askew_book.site import figures
from askew_book.site.chapters import Chapter
from askew_book.verify.report import Report

# The figures and tables of the two papers.
REQUIRED = [
    *(f"orientation/fig{number}" for number in range(1, 6)),
    *(f"orientation/table{number}" for number in range(1, 3)),
    *(f"orientation/figS{number}" for number in range(1, 10)),
    *(f"perspective/fig{number}" for number in range(1, 7)),
    *(f"perspective/table{number}" for number in range(1, 5)),
]


def check_chapters(chapters: Mapping[str, Chapter], results: Path, report: Report) -> None:
    folder = results / figures.FOLDER
    published = sorted(
        {file.parent.relative_to(folder).as_posix() for file in folder.rglob("*.csv")}
    )
    for id in dict.fromkeys(REQUIRED + published):
        if id not in chapters:
            report.mismatch(f"{id} has no chapter in book/ and _toc.yml.")
    report.say(f"Looked for a chapter for each of the papers' {len(REQUIRED)} figures and tables.")


def check(specs: Sequence[Spec], results: Path, report: Report) -> dict[Spec, Record]:
    """Returns the records that are sound, and whose sources are."""
    sound: dict[Spec, Record] = {}
    for spec in (ordered := with_sources(specs)):
        with report.catching():
            record = _whole(spec, results / "records")
            if all(source in sound for source in spec.sources()):
                if not store.is_made_from(record, spec, sound):
                    names = ", ".join(each.name for each in spec.sources())
                    raise AskewError(f"{spec.name} was not made from the published {names}.")
                for name in record.sources.keys() - {each.name for each in spec.sources()}:
                    store.source(record, name)
                sound[spec] = record
    report.say(f"Checked {len(ordered)} records against their specs and checksums.")
    return sound


def _whole(spec: Spec, results: Path) -> Record:
    folder = next((results / name for name in spec.forms if (results / name).is_dir()), None)
    if folder is None:
        raise AskewError(f"{spec.name}, the {spec.label}, is missing from {results}.")
    record = Record.read(folder)
    if (record.kind, record.spec) != (spec.kind, spec.forms[folder.name]):
        raise AskewError(f"{folder / INDEX} holds another spec than its name says.")
    _ = record.arrays, record.has_weights and record.weights()
    return record
