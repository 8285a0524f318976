"""From meshes to a finished record: our pipeline against the plain one, and at a tenth the images.

With the defaults this is a `small` run, and takes about five times as long as one.
"""

import argparse
import resource
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import plain_pipeline

from askew.orientation.setup import Condition, Setup
from askew.orientation.specs import Predictions
from askew.runs import local, store
from askew.runs.options import Options
from askew.runs.spec import Spec
from askew.trainers import devices


def ours(spec: Predictions) -> tuple[dict[str, float], float]:
    """From an empty cache: the seconds of each phase, and the peak bytes of any worker so far."""
    with TemporaryDirectory() as cache:
        options = Options(cache=Path(cache), jobs=1, fresh_since=0)
        start = time.perf_counter()
        local.complete([spec], options).raise_failures()
        seconds = time.perf_counter() - start
        training = store.find([spec], options)[spec.run].provenance["training_seconds"]
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    phases = {"training": training, "starting, rendering and the rest": seconds - training}
    return phases, peak * (1 if sys.platform == "darwin" else 1024)


def megabytes(spec: Spec) -> float:
    return sum(spec.cached_files().values()) / 1e6


def show(name: str, phases: dict[str, float]) -> float:
    parts = ", ".join(f"{phase} {seconds:.0f} s" for phase, seconds in phases.items())
    print(f"{name}: {sum(phases.values()):.0f} s ({parts})", flush=True)
    return sum(phases.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--architecture", default="narrow_resnet18")
    parser.add_argument("--image-size", type=int, default=32)
    parser.add_argument("--batch-size", type=int, default=128)
    parser.add_argument("--views-per-instance", type=int, default=4000)
    setup = Setup("small", **vars(parser.parse_args()))

    def spec(views: int) -> Predictions:
        sized = replace(setup, views_per_instance=views, test_views=max(1000, views * 25 // 2))
        return sized.predictions(Condition(), [40])[0]

    tenth, whole = (spec(setup.sizes.views_per_instance // each) for each in (10, 1))
    device = devices.claim("auto")
    print(f"{whole.run.label}, on {devices.describe(device)}")
    (few, low), (many, high) = ours(tenth), ours(whole)
    short, long = show("Ours, a tenth of the images", few), show("Ours", many)
    print(f"Ten times the images: {long / short:.1f}× the time (limit 11×)")
    print(
        f"Peak memory: {low / 1e6:.0f} to {high / 1e6:.0f} MB, for"
        f" {megabytes(whole.run) - megabytes(tenth.run):.0f} MB more images to train on"
        f" and {megabytes(whole) - megabytes(tenth):.0f} MB more to test on"
    )
    with TemporaryDirectory() as folder:
        plain = show("Plain", plain_pipeline.run(whole, Path(folder), device))
    print(f"Ours is {plain / long:.1f}× as fast (aim 3×)")


if __name__ == "__main__":
    main()
