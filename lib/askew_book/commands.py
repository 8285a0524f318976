"""What each command does."""

import json
import math
import os
import shlex
import subprocess
import sys
import warnings
from argparse import Namespace
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from askew import renderers
from askew.errors import AskewError, InputError
from askew.files import as_text, book_root, replacing
from askew.machine import amount, cores
from askew.metrics.cube import Cube, Cubelets
from askew.metrics.seeds import SEEDS
from askew.renderers import ImageSize
from askew.runs import behaviour, local, planning, store
from askew.runs.options import Options
from askew.runs.spec import Run, Spec, checks_of, with_sources
from askew.settings import Range, checked
from askew_book import arguments, cache, fresh, publishing
from askew_book.folders import updating
from askew_book.site.chapters import Chapter, chapters
from askew_book.site.parameters import Values, as_typed, assign, listing, swept
from askew_book.slurm.cluster import Cluster


def show_list(given: Namespace) -> None:
    print(
        "\n\n".join(listing(chapter, values) for chapter, values in arguments.chosen(given).items())
    )
    if given.settings or arguments.sweeps(given):
        specs, options = with_sources(arguments.specs(given)), arguments.options(given)
        found = store.find(specs, options)
        if notice := planning.trained_again([each for each in specs if each not in found], options):
            print(f"\n{notice}")


def show_plan(given: Namespace) -> None:
    from askew.trainers import devices

    specs, options = arguments.specs(given), arguments.options(given)
    if arguments.cluster(given):  # this machine may lack the nodes' device
        options = replace(options, device="auto")
    with fresh.since(specs, options, keep=False) as options:
        print(_described(specs, options))
    print(f"Device: {devices.describe(devices.choose(options.device))}.")


def _described(specs: Sequence[Spec], options: Options) -> str:
    ordered, found = with_sources(specs), store.find(specs, options)
    missing = [spec for spec in ordered if spec not in found]
    lines, counts = [], Counter[str]()
    for run in (spec for spec in ordered if isinstance(spec, Run)):
        state, cost = "to train", ""
        if run in found:
            state = "published" if found[run].folder.is_relative_to(options.results) else "cached"
        else:
            cost = f"  ({planning.duration(run.seconds(options))})"
        counts[state] += 1
        lines.append(f"{state:10} {run.name}  {run.label}{cost}")
    lines.append(
        ", ".join(f"{counts[state]} {state}" for state in ("published", "cached", "to train")) + "."
    )
    if runs := [spec for spec in missing if isinstance(spec, Run)]:
        jobs = min(len(runs), planning.at_once(missing, options))
        time = planning.duration(planning.seconds(missing, options))
        lines += [
            f"Time: about {time} of training, {jobs} at a time. "
            "Rendering, decoding and evaluations come on top.",
            f"Memory: up to about {amount(max(run.memory() for run in runs))} a run.",
            f"Disk: {amount(planning.disk(missing, options))} of new images in the cache.",
        ]
    return "\n".join(filter(None, [*lines, planning.trained_again(missing, options)]))


def show_cache(given: Namespace) -> None:
    folder = given.cache.expanduser().resolve()
    if given.prune:
        print(f"Freed {cache.prune(folder, given.prune) / 1e6:,.1f} MB.")
    print(f"{folder} holds:")
    for name, files in cache.contents(folder).items():
        print(f"  {name:22}{cache.size(files) / 1e6:12,.1f} MB")


def train(given: Namespace) -> None:
    specs, options, cluster = (
        arguments.specs(given),
        arguments.options(given),
        arguments.cluster(given),
    )
    with fresh.since(specs, options) as options, _trained(specs, options, cluster):
        for line in _accuracies(specs, options):
            print(line)


def table(given: Namespace) -> None:
    from askew import tables
    from askew.formats import as_csv

    if given.columns:
        print(*(f"{name:23}{text}" for name, text in tables.COLUMNS[given.paper].items()), sep="\n")
    else:
        read = tables.orientation if given.paper == "orientation" else tables.perspective
        print(as_csv(read(given.also)), end="")


def build(given: Namespace) -> None:
    chosen = arguments.chosen(given)
    specs, options, cluster = (
        arguments.specs(given),
        arguments.options(given),
        arguments.cluster(given),
    )
    request, ours = None, ["html", "notebooks", "claims.json", "reruns.json", "failed.ipynb"]
    if (name := getattr(given, "name", None)) is not None or arguments.sweeps(given):
        from askew_book.site import kept

        chapter, fixed = arguments.the_one(given)
        request = kept.Request.of(
            name, chapter, fixed, swept(chapter, fixed, arguments.sweeps(given))
        )
    out = arguments.claim_out(given.out, *ours, ".source", *["reruns"] * bool(request))
    if request:
        request.check_name(out)
    with fresh.since(specs, options) as options, _trained(specs, options, cluster):
        # Only now: fetching data may import torchvision, which can crash once OpenGL has drawn.
        renderers.require_driver()
        from askew_book.site import site

        if request:
            site.keep(book_root(), request, options, out)
        else:
            site.build(book_root(), chosen, options, out, partial=bool(given.only))
    if request and request.is_sweep:
        print(f"Wrote {out / kept.FOLDER / request.name / kept.TABLE}")
    for chapter in [request.page] if request else list(chosen)[: None if given.only else 1]:
        print(f"Open {site.page(book_root(), chapter, out)}")


def publish(given: Namespace) -> None:
    if given.fresh:
        raise InputError("publish trains nothing, so it takes no --fresh. Use train --fresh first.")
    if arguments.sweeps(given):
        raise InputError("publish copies only the book's own runs, so it takes no --sweep.")
    options = arguments.options(given)
    chosen = arguments.chosen(given)
    for chapter, values in chosen.items():
        _check_publishable(chapter, values)
    copied, unfinished = publishing.publish(arguments.specs(given), options)
    runs = sum(isinstance(spec, Run) for spec in copied)
    print(f"Copied {len(copied)} records, {runs} of them runs, to {options.results}.")
    if unfinished:
        print(f"{len(unfinished)} records are still to be made; `train` makes them.")
    every = (spec for chapter in chapters(book_root()).values() for spec in chapter.specs({}))
    checks = {*checks_of(every), *behaviour.Known.read(options.results).numbers}
    behaviour.publish(checks, options.results)
    from askew_book.site import figures, notebooks

    # Published values are always those of a chapter's defaults.
    whole = [chapter for chapter in chosen if chapter.is_published()]
    tasks = [notebooks.Task(chapter, {}, options.without_cache()) for chapter in whole]
    executed = dict(zip(whole, notebooks.execute_all(tasks, options.jobs), strict=True))
    changed = figures.publish(executed, list(chapters(book_root())), options.results)
    print(f"The values or verdicts changed in {changed} of {len(whole)} chapters.")


def verify(given: Namespace) -> None:
    options = arguments.options(given)
    from askew_book.verify.command import verify

    verify(given.chapters + given.only, given.run, given.evaluate, given.retrain, options)


def analyze(given: Namespace) -> None:
    seed, cube = SEEDS[given.seed], Cube(checked("--cubelets", given.cubelets, Cubelets))
    if given.half_width is not None:
        allowed = Annotated[float, Range(0.05, 75) if given.degrees else Range(0.001, 1.3)]
        width = checked("--half-width", given.half_width, allowed)
        seed = seed.with_half_width(math.radians(width) if given.degrees else width)
    from askew_book.analyze import Report, predictions_file

    views = predictions_file.read(given.file, given.degrees)
    page = arguments.claim_out(given.out, "analysis.html") / "analysis.html"
    report = Report(views, seed, cube)
    lines = report.lines()
    if given.json:
        print(json.dumps(report.summary(), indent=1))
    else:
        print(*(f"{name:24}{value}" for name, value in lines.items()), sep="\n")
    about = as_text(given.file.name), report.CAPTION, lines
    _write_page(page, (*about, report.chart().to_dict()), given.json)


def _write_page(
    page: Path, content: tuple[str, str, Mapping[str, str], object], quietly: bool
) -> None:
    from askew_book.site.markup import lone_page

    try:
        html = lone_page(*content)
    except AskewError as error:
        page.unlink(missing_ok=True)  # or it would pass for this command's
        warnings.warn(f"{page} was not written. {error}", stacklevel=2)
        return
    with replacing(page) as draft:
        draft.write_text(html, encoding="utf-8")
    print(f"Open {page}", file=sys.stderr if quietly else sys.stdout)


def tolerance(given: Namespace) -> None:
    from askew.perspective import released

    size, options = (
        checked("--image-size", given.image_size, ImageSize | None),
        arguments.options(given),
    )
    runs = released.tests(given.model, released.photographs(given.images), image_size=size)
    page = arguments.claim_out(given.out, "tolerance.html") / "tolerance.html"
    # With --json, the output holds nothing else.
    with (
        redirect_stdout(sys.stderr if given.json else sys.stdout),
        fresh.since(runs, options) as options,
        _trained(runs, options, None, "made"),
    ):
        from askew_book.tolerance import Report

        report = Report(runs, options)
        print(*(f"{name:14}{value}" for name, value in report.lines().items()), sep="\n")
    if given.json:
        print(json.dumps(report.summary(), indent=1))
    _write_page(page, report.page(), given.json)


def views(given: Namespace) -> None:
    from askew.orientation.setup import Condition, Setup
    from askew_book import views as export

    chapter = chapters(book_root())["orientation/fig3"]
    defaults = {name: parameter.default for name, parameter in chapter.parameters.items()}
    values = defaults | assign([chapter], arguments.settings(given))[chapter]
    setup = Setup.of(values)
    condition = Condition(values["seed"], values["category"])
    counts = setup.fitted(condition.category, values["fully_seen"])
    spec = setup.predictions(condition, [max(counts)])[0]
    sets = {"test": [spec.dense_views(each) for each in spec.run.tested_instances]}
    if given.training:
        sets["train"] = spec.run.training_views()
    folder = arguments.claim_out(given.out, "views") / "views"
    with updating(folder, export.FILES) as draft:
        written = {name: export.write(each, draft, name) for name, each in sets.items()}
    for name, count in written.items():
        print(f"Wrote {count:,} images, which {folder / name}.csv lists.")


def pack(given: Namespace) -> None:
    from askew_book.packs import packing

    specs, file = arguments.specs(given), given.file.expanduser()
    arguments.made_folder("FILE's folder", file.parent)
    missing = packing.write(file, specs, arguments.options(given), given.pretrained)
    runs = sum(isinstance(spec, Run) for spec in missing)
    size = amount(file.stat().st_size)
    print(f"{file} ({size}) makes {len(missing)} records, {runs} of them runs.")
    print(f"On the other machine: python {shlex.quote(file.name)} --out DIR")


def import_records(given: Namespace) -> None:
    from askew_book.packs import archives

    options = arguments.options(given)
    new, known = archives.bring_home(given.files, options, given.replace)
    print(f"Imported {len(new)} records into {options.cache}, which already had {known} more.")
    if hidden := sum((options.published / each.folder.name).exists() for each in new):
        print(f"The book takes {hidden} of them from results/ until publish replaces those.")


def doctor(given: Namespace) -> None:
    from askew_book.doctor import examine

    examine(arguments.options(given), given.trial)


def test(arguments: Sequence[str]) -> int:
    if not (book_root() / "tests").is_dir():
        raise InputError("The tests come with a checkout of askew, not with the installed package.")
    # A file's tests stay in one process, where they share what they build.
    parallel = f"--numprocesses={min(cores(), 8)}", "--dist=loadfile"
    command = [sys.executable, "-m", "pytest", *parallel, *arguments]
    environment = {"OMP_NUM_THREADS": "1"} | os.environ
    return subprocess.run(command, cwd=book_root(), env=environment).returncode


def _accuracies(specs: Sequence[Spec], options: Options) -> Iterator[str]:
    """A line for each run that has been tested, under a heading for its paper."""
    from askew import tables

    both = tables.of_specs(specs, options)
    orientation, perspective = both["orientation"], both["perspective"]
    orientation = orientation.groupby("run")[["fully_seen_accuracy", "accuracy"]].first()
    standard = perspective[perspective.test == "standard"]
    perspective = standard.groupby(["run", standard.severity > 0]).accuracy.mean().unstack()
    runs = [spec for spec in with_sources(specs) if isinstance(spec, Run)]
    for frame, first, second in (
        (orientation, "Fully seen", "OoD"),
        (perspective, "Undistorted", "Distorted"),
    ):
        if len(frame):
            yield f"{first:>11}{second:>11}  Accuracy of"
        for run in (each for each in runs if each.name in frame.index):
            values = "".join(f"{each:11.3f}" for each in frame.loc[run.name])
            yield f"{values}  {run.label} ({run.name})"


def _check_publishable(chapter: Chapter, values: Values) -> None:
    """`results/` is for a chapter's own runs, and for those that a switch adds to them."""
    own = set(chapter.specs({}))
    switched = set(chapter.specs({name: on for name, on in values.items() if on is True}))
    if not set(chapter.specs(values)) <= (switched if own <= switched else own):
        typed = ", ".join(f"{name}={as_typed(value)}" for name, value in values.items())
        raise InputError(
            f"With {typed}, {chapter.id} has runs that the published book doesn't show, so "
            "nothing was published. To publish them, make these values the chapter's defaults."
        )


@contextmanager
def _trained(
    specs: Sequence[Spec], options: Options, cluster: Cluster | None, verb: str = "trained"
) -> Iterator[None]:
    """Make what the specs lack, run the block if that worked, and end with the summary."""
    if cluster:
        from askew_book.slurm import executor

        summary = executor.complete(specs, options, cluster)
        device = f"{', '.join(summary.devices) or 'none'}, through Slurm"
    else:
        from askew.trainers import devices

        device = devices.describe(devices.choose(options.device))
        summary = local.complete(specs, options)
    try:
        summary.raise_failures()
        yield
    finally:
        print(f"Runs reused: {summary.reused}. Runs {verb}: {summary.trained}. Device: {device}.")
