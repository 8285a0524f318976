"""One `small` run from an empty cache, with its predictions: where the time and memory go.

This takes as long as the run. It also says whether the result equals the published one.
"""

import resource
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from askew.orientation.setup import Condition, Setup
from askew.runs import local, store
from askew.runs.options import Options


def main() -> None:
    (spec,) = Setup("small").predictions(Condition(), [40])
    published = store.find([spec], Options())
    with TemporaryDirectory() as cache:
        options = Options(cache=Path(cache), device="cpu", jobs=1, fresh_since=0)
        start = time.perf_counter()
        local.complete([spec], options).raise_failures()
        seconds = time.perf_counter() - start
        made = store.find([spec], options)

    run, worker = made[spec.run].provenance, resource.getrusage(resource.RUSAGE_CHILDREN)
    peak = worker.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(f"Device: {run['device']}, {run['precision']}, {run['threads']} thread")
    print(f"From starting the worker to the predictions' record: {seconds:.0f} s")
    print(f"In the training loop: {run['training_seconds'] / seconds:.1%}")
    print(f"The worker's peak memory: {peak / 1e9:.2f} GB")
    same = all(made[each].checksum == record.checksum for each, record in published.items())
    print(f"Weights and predictions equal the published ones: {same}")


if __name__ == "__main__":
    main()
