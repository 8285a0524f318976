"""Running published weights again, and training published runs again."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from askew.errors import AskewError
from askew.files import UNFINISHED
from askew.orientation.specs import Predictions
from askew.runs import local, store
from askew.runs.options import Options
from askew.runs.record import Record
from askew.runs.spec import Run, Spec
from askew_book.verify import metrics
from askew_book.verify.report import Report


def evaluate(published: Mapping[Spec, Record], options: Options, report: Report) -> None:
    """Make the test images anew and rerun each run's weights, wherever they still exist."""
    tests = [spec for spec in published if isinstance(spec, metrics.Test)]
    with _scratch(options) as scratch:
        wanted = []
        for run in dict.fromkeys(spec.run for spec in tests):
            if reason := _supply_weights(run, published[run], options, scratch):
                report.say(f"Could not check {run.name} ({run.label}): {reason}")
            else:
                wanted += [spec for spec in tests if spec.run == run]
        ours = _made(wanted, scratch, report)
        for spec in (each for each in wanted if each in ours):
            share = metrics.changed_answers(published[spec], ours[spec])
            report.say(f"Evaluated {spec.name} ({spec.label}): {share:.3%} of the answers differ.")
            then, now = (each[spec].provenance["data_sha256"] for each in (published, ours))
            if then != now or getattr(spec, "solid", False):
                tolerances = dict.fromkeys(metrics.RETRAINING, metrics.OTHER_IMAGES)
                _compare(spec, published, ours, tolerances, report)
            elif share > metrics.SAME_IMAGES:
                report.mismatch(
                    f"{spec.name}: the stored weights change {share:.2%} of its answers."
                )
        runs = {spec.run for spec in tests}
        report.say(
            f"Reran the weights of {len({spec.run for spec in wanted})} of {len(runs)} runs."
        )


def retrain(published: Mapping[Spec, Record], options: Options, report: Report) -> None:
    """Train each run from scratch, away from the cache, and compare it by its first test."""
    tests = {spec.run: spec for spec in reversed(list(published)) if isinstance(spec, metrics.Test)}
    with _scratch(options) as scratch:
        ours = _made(list(reversed(tests.values())), scratch, report)
        for run, spec in reversed(tests.items()):
            if spec not in ours:
                continue
            equal = all(published[each].checksum == ours[each].checksum for each in (run, spec))
            exact = metrics.same_machine(published[run], ours[run])
            outcome = "equal, bit for bit" if equal else "not equal, bit for bit"
            machine = "the same CPU and software" if exact else "another device or software"
            report.say(f"Retrained {run.name} ({run.label}) on {machine}: {outcome}.")
            _compare(spec, published, ours, metrics.RETRAINING, report)
            if isinstance(spec, Predictions):
                _compare_heatmaps(spec, published, ours, report)
            if exact and not equal:
                report.mismatch(f"{run.name} comes out otherwise on the same CPU and software.")


def _compare(
    spec: metrics.Test,
    published: Mapping[Spec, Record],
    ours: Mapping[Spec, Record],
    tolerances: Mapping[str, float],
    report: Report,
) -> None:
    now = metrics.of(spec, ours)
    for name, then in metrics.of(spec, published).items():
        line = f"{name}: published {then:.4f}, now {now[name]:.4f} (tolerance {tolerances[name]})"
        report.say(f"  {line}")
        if abs(now[name] - then) > tolerances[name]:
            report.mismatch(f"{spec.run.name}, {line}.")


def _compare_heatmaps(
    spec: Predictions, published: Mapping[Spec, Record], ours: Mapping[Spec, Record], report: Report
) -> None:
    gap, r = metrics.heatmaps_apart(*(metrics.heatmaps(spec, each) for each in (published, ours)))
    line = (
        f"heatmaps: they differ by {gap:.4f} on average (tolerance {metrics.HEATMAP_GAP}), "
        f"and correlate {r:.3f} (at least {metrics.HEATMAP_R})"
    )
    report.say(f"  {line}")
    if gap > metrics.HEATMAP_GAP or r < metrics.HEATMAP_R:
        report.mismatch(f"{spec.run.name}, {line}.")


def _supply_weights(run: Run, published: Record, options: Options, scratch: Options) -> str | None:
    """Copy the run into the scratch cache with its weights, or say why it can't be checked."""
    cached = store.cached_folder(run, options)
    candidates = [published, *([Record.read(cached)] if cached.is_dir() else [])]
    usable = [
        each for each in candidates if each.has_weights and each.checksum == published.checksum
    ]
    if not usable:
        return "neither results/ nor the cache has its weights."
    try:
        for each in run.inputs():
            each.prepare(scratch)
    except AskewError as error:
        return str(error)
    usable[0].copy(store.cached_folder(run, scratch), with_weights=True)
    return None


def _made(specs: list[metrics.Test], scratch: Options, report: Report) -> dict[Spec, Record]:
    with report.catching():
        local.complete(specs, scratch).raise_failures()
    return store.find(specs, scratch)


@contextmanager
def _scratch(options: Options) -> Iterator[Options]:
    """A store with no records and no images, which shares only the downloads."""
    with TemporaryDirectory(prefix=UNFINISHED, dir=options.cache) as folder:
        for name in "datasets", "weights":
            (options.cache / name).mkdir(exist_ok=True)
            Path(folder, name).symlink_to(options.cache / name)
        yield replace(options, cache=Path(folder), results=Path(folder, "none"))
