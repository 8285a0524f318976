"""The commands that work on the book's runs and chapters."""

import shlex
from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from askew import renderers
from askew.errors import InputError
from askew.files import book_root
from askew.machine import amount
from askew.runs import behaviour, planning, store
from askew.runs.spec import Run, checks_of, with_sources
from askew_book import fresh, publishing
from askew_book.cli.arguments import (
    OUT,
    Cache,
    Machine,
    Out,
    Slurm,
    Work,
    claim_out,
    made_folder,
    trained,
    use_cache,
)
from askew_book.site.chapters import chapters
from askew_book.site.parameters import listing

COMMANDS = "build", "train", "publish", "export"


def run(
    command: str = "build",
    /,
    *,
    work: Work = Work(),
    list_: Annotated[bool, Parameter(name="--list")] = False,
    plan: bool = False,
    name: str | None = None,
    out: Out = OUT,
    machine: Machine = Machine(),
    slurm: Slurm = Slurm(),
) -> None:
    """Reproduce two papers on recognising things seen askew.

    Args:
        command: `build` trains what is missing, executes the chapters and builds the site.
            `train` does the training alone, and needs no Jupyter.
            `publish` copies the book's finished runs to results/, with their figures' values.
            `export` writes the chapters' figures and tables as files, and builds no site.
        list_: Show the chapters and their parameters.
        plan: Show what would be trained, and about how long that takes.
        name: Keep this rerun or sweep of one chapter on a page of its own.
    """
    if command not in COMMANDS:
        raise InputError(
            f"Only build, train, publish and export may follow options, so {command} must come "
            "before its options if it is a command."
        )
    if name is not None and command != "build":
        raise InputError(f"--name keeps a page, and {command} builds none.")
    use_cache(machine.cache)
    if list_:
        _show_list(work, machine)
    elif plan:
        _show_plan(work, machine, slurm)
    elif command == "train":
        specs = work.specs()
        with trained(specs, machine.options(work.fresh), slurm.cluster()) as options:
            from askew_book.cli import scores

            scores.show(specs, options)
    elif command == "publish":
        _publish(work, machine)
    elif command == "export":
        _export(work, out, machine, slurm)
    else:
        _build(work, name, out, machine, slurm)


def _show_list(work: Work, machine: Machine) -> None:
    print("\n\n".join(listing(chapter, values) for chapter, values in work.chosen().items()))
    if work.settings or work.sweep:
        specs, options = with_sources(work.specs()), machine.options(work.fresh)
        found = store.find(specs, options)
        if notice := planning.trained_again([each for each in specs if each not in found], options):
            print(f"\n{notice}")


def _show_plan(work: Work, machine: Machine, slurm: Slurm) -> None:
    from askew.trainers import devices

    specs, options = work.specs(), machine.options(work.fresh)
    if slurm.cluster():  # this machine may lack the nodes' device
        options = replace(options, device="auto")
    with fresh.since(specs, options, keep=False) as options:
        ordered, found = with_sources(specs), store.find(specs, options)
        counts = Counter({"published": 0, "cached": 0, "to train": 0})
        for run in (spec for spec in ordered if isinstance(spec, Run)):
            if run not in found:
                state, cost = "to train", f"  ({planning.duration(run.seconds(options))})"
            elif found[run].folder.is_relative_to(options.results):
                state, cost = "published", ""
            else:
                state, cost = "cached", ""
            counts[state] += 1
            print(f"{state:10} {run.name}  {run.label}{cost}")
        print(", ".join(f"{count} {state}" for state, count in counts.items()) + ".")
        missing = [spec for spec in ordered if spec not in found]
        if runs := [spec for spec in missing if isinstance(spec, Run)]:
            jobs = min(len(runs), planning.at_once(missing, options))
            time = planning.duration(planning.seconds(missing, options))
            print(
                f"Time: about {time} of training, {jobs} at a time. "
                "Rendering, decoding and evaluations come on top.\n"
                f"Memory: up to about {amount(max(run.memory() for run in runs))} a run.\n"
                f"Disk: {amount(planning.disk(missing, options))} of new images in the cache."
            )
        if notice := planning.trained_again(missing, options):
            print(notice)
    print(f"Device: {devices.describe(devices.choose(options.device))}.")


def _build(work: Work, name: str | None, out: Path, machine: Machine, slurm: Slurm) -> None:
    chosen, specs = work.chosen(), work.specs()
    options, cluster = machine.options(work.fresh), slurm.cluster()
    ours = ["html", "notebooks", "claims.json", "reruns.json", "failed.ipynb", ".source"]
    rerun = None
    if name is not None or work.sweep:
        from askew_book.site import reruns

        rerun = reruns.Rerun.named(name, *work.one_chapter())
        ours.append(reruns.FOLDER)
    out = claim_out(out, *ours)
    if rerun:
        folder = rerun.folder(out)  # refuses a name that is taken
    with trained(specs, options, cluster) as options:
        # Only now: fetching data may import torchvision, which can crash once OpenGL has drawn.
        renderers.require_driver()
        from askew_book.site import site

        if rerun:
            site.keep(book_root(), rerun, options, out)
            pages = [rerun.page]
        else:
            site.build(book_root(), chosen, options, out, partial=bool(work.only))
            pages = list(chosen) if work.only else [next(iter(chosen))]
    if work.sweep:
        print(f"Wrote {folder / reruns.TABLE}")
    for chapter in pages:
        print(f"Open {site.page(book_root(), chapter, out)}")


def _export(work: Work, out: Path, machine: Machine, slurm: Slurm) -> None:
    if work.sweep:
        raise InputError("export writes one version of each figure, so it takes no --sweep.")
    chosen, specs = work.chosen(), work.specs()
    options, cluster = machine.options(work.fresh), slurm.cluster()
    out = claim_out(out, "export")
    with trained(specs, options, cluster) as options:
        renderers.require_driver()
        from askew_book.site import export

        folders = export.write(chosen, options, out / "export")
    for folder in folders:
        print(f"Wrote {folder}")
    if not folders:
        print("These chapters have no figure and no table.")


def _publish(work: Work, machine: Machine) -> None:
    if work.fresh:
        raise InputError("publish trains nothing, so it takes no --fresh. Use train --fresh first.")
    if work.sweep:
        raise InputError("publish copies only the book's own runs, so it takes no --sweep.")
    options, chosen, every = machine.options(), work.chosen(), chapters(book_root())
    for chapter, values in chosen.items():
        publishing.check_values(chapter, values)
    copied, unfinished = publishing.publish(work.specs(), options)
    runs = sum(isinstance(spec, Run) for spec in copied)
    print(f"Copied {len(copied)} records, {runs} of them runs, to {options.results}.")
    if unfinished:
        print(f"{len(unfinished)} records are still to be made; `train` makes them.")
    specs = (spec for chapter in every.values() for spec in chapter.specs({}))
    checks = {*checks_of(specs), *behaviour.Known.read(options.results).numbers}
    behaviour.publish(checks, options.results)
    from askew_book.site import figures, notebooks

    # Published values are always those of a chapter's defaults.
    whole = [chapter for chapter in chosen if chapter.is_published()]
    tasks = [notebooks.Task(chapter, {}, options.without_cache()) for chapter in whole]
    executed = dict(zip(whole, notebooks.execute_all(tasks, options.jobs), strict=True))
    changed = figures.publish(executed, list(every), options.results)
    print(f"The values or verdicts changed in {changed} of {len(whole)} chapters.")


def verify(
    *chapters: str,
    only: list[str] | None = None,
    evaluate: bool = False,
    retrain: bool = False,
    run: str | None = None,
    machine: Machine = Machine(),
) -> None:
    """Check the published records, figures and verdicts. A mismatch exits 1.

    Args:
        chapters: Such as orientation/fig3. Without any, it checks the whole book.
        only: A chapter, as in a build.
        evaluate: Also rerun the stored weights on new renders.
        retrain: Also train the runs again, and compare.
        run: Check this run alone. The start of its hash will do.
    """
    from askew_book.verify import command

    command.verify([*chapters, *(only or [])], run, evaluate, retrain, machine.options())


def pack(
    file: Path, /, *, work: Work = Work(), pretrained: bool = False, cache: Cache = None
) -> None:
    """Write the missing runs as one file. Elsewhere, `python FILE --out DIR` trains them.

    Args:
        file: Such as runs.pyz.
        pretrained: Also pack ImageNet weights, which take 45 MB or more each.
    """
    from askew_book.packs import packing

    options = Machine(yes=True, cache=cache).options(work.fresh)
    specs, file = work.specs(), file.expanduser()
    made_folder("FILE's folder", file.parent)
    missing = packing.write(file, specs, options, pretrained)
    runs, size = sum(isinstance(spec, Run) for spec in missing), amount(file.stat().st_size)
    print(f"{file} ({size}) makes {len(missing)} records, {runs} of them runs.")
    print(f"On the other machine: python {shlex.quote(file.name)} --out DIR")


def import_records(*files: Path, replace: bool = False, cache: Cache = None) -> None:
    """Check the records that a pack made, and put all or none into the cache.

    Args:
        files: The pack's records-*.zip.
        replace: Give up other results that the cache has for the same work.
    """
    from askew_book.packs import archives

    if not files:
        raise InputError("import needs the files that a pack wrote, its records-*.zip.")
    options = Machine(cache=cache).options()
    new, known = archives.bring_home(files, options, replace)
    print(f"Imported {len(new)} records into {options.cache}, which already had {known} more.")
    if hidden := sum((options.published / each.folder.name).exists() for each in new):
        print(f"The book takes {hidden} of them from results/ until publish replaces those.")
