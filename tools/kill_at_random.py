"""Kill a build at random moments, and check that the same command then ends as an unbroken one.

Five kills fall into each phase. They take turns between the command alone and all its processes.
This works on a copy of askew that saves a checkpoint every second, and takes some ten minutes.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

from askew.files import UNFINISHED, book_root
from askew.streams import Stream

WORK = "--scale smoke --only orientation/fig1 -p epochs=20 --device cpu"

# What shows that a phase has begun, and the most seconds to wait after that.
PHASES: dict[str, tuple[list[str], float]] = {
    "rendering": (["cache/images/*.npy"], 0.3),
    "training": (["cache/checkpoints/*.pt"], 2),
    "saving": ([f"cache/{each}/{UNFINISHED}*" for each in ("checkpoints", "records")], 0.003),
    "site": (["out/.source/_toc.yml"], 3.5),
}

Process = subprocess.Popen[bytes]
Start = Callable[[Path], Process]


def copied(root: Path) -> Start:
    """Returns what starts the command, with its cache and site in a folder."""
    for name in "lib", "book", "docs":
        shutil.copytree(book_root() / name, root / name)
    for name in "run_all.py", "_config.yml", "_toc.yml":
        shutil.copy(book_root() / name, root)
    with open(root / "lib/askew/trainers/checkpoint.py", "a") as file:
        file.write("EVERY = 1\n")

    def start(folder: Path) -> Process:
        folder.mkdir(exist_ok=True)
        command = [sys.executable, str(root / "run_all.py"), *WORK.split()]
        with open(folder / "log", "w") as log:
            return subprocess.Popen(
                [*command, "--cache", "cache", "--out", "out"],
                cwd=folder,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    return start


def outcome(process: Process, folder: Path) -> list[object]:
    """The checksums of the weights and predictions, and the data behind the page."""
    if process.wait():
        sys.exit((folder / "log").read_text())
    records = sorted(folder.glob("cache/records/[!.]*/record.json"))
    data = sorted(folder.glob("out/html/downloads/**/*.csv"))
    assert records and data
    return [json.loads(each.read_bytes())["checksum"] for each in records] + [
        each.read_bytes() for each in data
    ]


def under_way(start: Start, folder: Path, phase: str, draw: Stream) -> Process:
    """A new command, at a random moment of the phase."""
    signs, most = PHASES[phase]
    for _ in range(10):
        process = start(folder)
        while process.poll() is None and not any(any(folder.glob(each)) for each in signs):
            time.sleep(0.002)
        time.sleep(draw.uniform(0, most))
        if process.poll() is None:
            return process
        shutil.rmtree(folder)
    sys.exit(f"The command always ends before it can be killed in the phase {phase!r}.")


def main() -> None:
    with TemporaryDirectory() as name:
        scratch, draw = Path(name), Stream("kills")
        start = copied(scratch / "askew")
        unbroken = outcome(start(folder := scratch / "unbroken"), folder)
        for number, (_, phase) in enumerate(product(range(5), PHASES)):
            process = under_way(start, folder := scratch / str(number), phase, draw)
            everything = (number + number // len(PHASES)) % 2
            (os.killpg if everything else os.kill)(process.pid, signal.SIGKILL)
            process.wait()
            drafts = len(list(folder.rglob(f"{UNFINISHED}*")))
            same = outcome(start(folder), folder) == unbroken
            resumed = any(b'"resumed"' in each.read_bytes() for each in folder.rglob("record.json"))
            print(
                f"{phase:10} killed {'all' if everything else 'one'}, left {drafts} drafts, "
                f"{'resumed' if resumed else 'did not resume'}: {'same' if same else 'DIFFERENT'}",
                flush=True,
            )
            if not same:
                sys.exit(1)


if __name__ == "__main__":
    main()
