"""`verify`, at its three depths."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from askew.errors import AskewError, InputError
from askew.files import book_root
from askew.runs import behaviour
from askew.runs.options import Options
from askew.runs.spec import Run, Spec, checks_of, with_sources
from askew_book.site import figures
from askew_book.site.chapters import Chapter, chapters, unknown
from askew_book.verify import fits, networks, records, values
from askew_book.verify.report import Report

# The figures and tables of the two papers.
REQUIRED = [
    *(f"orientation/fig{number}" for number in range(1, 6)),
    *(f"orientation/table{number}" for number in range(1, 3)),
    *(f"orientation/figS{number}" for number in range(1, 10)),
    *(f"perspective/fig{number}" for number in range(1, 7)),
    *(f"perspective/table{number}" for number in range(1, 5)),
]


def verify(
    ids: Sequence[str], run: str | None, evaluate: bool, retrain: bool, options: Options
) -> None:
    """Check these chapters, or all. With `run`, check that run's records and no figures."""
    every, report = chapters(book_root()), Report()
    for id in ids:
        if id not in every and id not in REQUIRED:
            raise unknown("chapter", id, every)
    needs: dict[Chapter, list[Spec]] = {
        every[id]: with_sources(every[id].specs({})) for id in ids or every if id in every
    }
    specs = with_sources(spec for each in needs.values() for spec in each)
    if run is not None:
        chosen = _named(run, specs)
        specs, needs = [spec for spec in specs if chosen in (spec, spec.network())], {}

    if changed := behaviour.differing(checks := checks_of(specs)):
        raise AskewError(
            "Today's code would not make the published runs. These of its golden checks give other "
            f"numbers than at the last publish: {', '.join(changed)}."
        )
    report.say(f"Ran {len(checks)} golden checks of the code that makes the runs.")
    _check_chapters(every, options.results, report)
    sound = records.check(specs, options.results, report)
    if not ids and run is None:
        records.check_others(sound, options.results, report)
    fits.refit(sound, report, options.jobs)
    if whole := [chapter for chapter, own in needs.items() if all(spec in sound for spec in own)]:
        with report.catching():
            values.check(whole, options, report)
    if skipped := [chapter.id for chapter in needs if chapter not in whole]:
        report.say(f"Did not recompute {', '.join(skipped)}, whose records are not sound.")
    if run is not None:
        sound = {spec: record for spec, record in sound.items() if chosen in (spec, spec.network())}
    if evaluate:
        networks.evaluate(sound, options, report)
    if retrain:
        networks.retrain(sound, options, report)
    if evaluate or retrain:
        from askew.trainers import devices

        report.say(f"Device: {devices.describe(devices.choose(options.device))}.")
    report.conclude()


def _check_chapters(chapters: Mapping[str, Chapter], results: Path, report: Report) -> None:
    folder = results / figures.FOLDER
    published = sorted(
        {file.parent.relative_to(folder).as_posix() for file in folder.rglob("*.csv*")}
    )
    for id in dict.fromkeys(REQUIRED + published):
        if id not in chapters:
            report.mismatch(f"{id} has no chapter in book/ and _toc.yml.")
    report.say(f"Looked for a chapter for each of the papers' {len(REQUIRED)} figures and tables.")


def _named(name: str, specs: Sequence[Spec]) -> Run:
    """By its whole name, or by the start of its hash."""
    runs = {spec.name: spec for spec in specs if isinstance(spec, Run)}
    found = [
        run
        for run in runs.values()
        if name and (run.name.startswith(name) or run.digest.startswith(name))
    ]
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"--run {name} fits {len(found)} runs. Give more of the name.")
    raise InputError(
        f"The chosen chapters have no run {name!r}. Each page lists its runs under Provenance."
    )
