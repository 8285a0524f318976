"""Whether executing a chapter gives the published data, answer and verdicts."""

import csv
import io
import math
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from askew.runs.options import Options
from askew_book.site import figures, notebooks, outputs, overview
from askew_book.site.chapters import Chapter
from askew_book.verify.report import Report

# The same records go in, so only the last bits of a sum may differ.
TOLERANCE = 1e-6


def check(chapters: Sequence[Chapter], options: Options, report: Report) -> None:
    tasks = [notebooks.Task(chapter, {}, options.without_cache()) for chapter in chapters]
    published, tables, verdicts = overview.read(options.results), 0, 0
    for chapter, notebook in zip(chapters, notebooks.execute_all(tasks, options.jobs), strict=True):
        data, claims = outputs.data(notebook), outputs.claims(notebook, chapter.id)
        compare_data(chapter.id, data, options.results, report)
        if (said := outputs.answer(notebook)) != figures.answer(options.results, chapter.id):
            file = figures.folder(options.results, chapter.id) / figures.ANSWER
            report.mismatch(f"{file} is not the answer that the records give: {said!r}.")
        compare_claims(
            claims, [each for each in published if each["chapter"] == chapter.id], report
        )
        tables, verdicts = tables + len(data), verdicts + len(claims)
    report.say(f"Recomputed the data of {tables} charts and tables, and {verdicts} verdicts.")


def compare_data(chapter: str, data: dict[str, str], results: Path, report: Report) -> None:
    published = figures.read(results, chapter)
    for name in published | data:
        file = figures.folder(results, chapter) / name
        if name not in published or name not in data:
            report.mismatch(
                f"{file} is {'missing' if name in data else 'not made by its chapter'}."
            )
        elif difference := _difference(published[name], data[name]):
            report.mismatch(f"{file}, {difference}.")


def compare_claims(
    ours: Sequence[overview.Entry], published: Sequence[overview.Entry], report: Report
) -> None:
    now, then = ({entry["id"]: entry for entry in each} for each in (ours, published))
    for id in then | now:
        if id not in then or id not in now:
            report.mismatch(f"Claim {id} is {'not published' if id in now else 'in no chapter'}.")
            continue
        for key, value in now[id].items():
            if then[id].get(key) != value:
                report.mismatch(
                    f"Claim {id} of {now[id]['chapter']}: its {key} is published as "
                    f"{then[id].get(key)!r}, and the records give {value!r}."
                )


def _difference(published: str, ours: str) -> str | None:
    """The first, in words."""
    theirs, rows = (list(csv.reader(io.StringIO(text))) for text in (published, ours))
    if len(theirs) != len(rows):
        return f"has {len(theirs)} lines, and the records give {len(rows)}"
    for line, pair in enumerate(zip(theirs, rows, strict=True), 1):
        for column, then, now in zip_longest(rows[0], *pair):
            if then != now and not _close(then, now):
                return f"line {line}: {column} is published as {then}, and the records give {now}"
    return None


def _close(first: str, second: str) -> bool:
    try:
        return math.isclose(float(first), float(second), rel_tol=TOLERANCE, abs_tol=TOLERANCE)
    except (TypeError, ValueError):
        return False
