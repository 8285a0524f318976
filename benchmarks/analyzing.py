"""`analyze` on 5 million rows against 500,000, without Python's start."""

import io
import time
from contextlib import redirect_stdout
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from askew.metrics.seeds import EVERYWHERE
from askew.orientation.jobs.outcomes import ANGLES
from askew_book.cli import main as askew

ROWS = 500_000


def seconds(file: Path, text: str) -> float:
    file.write_text(f"alpha,beta,gamma,correct\n{text}")
    start = time.process_time()
    with redirect_stdout(io.StringIO()):
        status = askew(["analyze", str(file), "--seed", "alpha", "--out", str(file.parent)])
    assert status == 0
    return time.process_time() - start


def main() -> None:
    views = pd.DataFrame(
        EVERYWHERE.spread(np.random.default_rng(0).random((ROWS, 3))), columns=ANGLES
    )
    text = views.round(5).assign(correct=views.gamma.abs() < 1).to_csv(index=False, header=False)
    with TemporaryDirectory() as folder:
        file = Path(folder, "predictions.csv")
        seconds(file, "0,0,0,1\n")  # the imports
        few, many = seconds(file, text), seconds(file, 10 * text)
    print(
        f"{ROWS:,} rows {few:.1f} s, ten times as many {many:.1f} s: {many / few:.1f}× (limit 12×)"
    )


if __name__ == "__main__":
    main()
