"""The commands that people wait for, from the published records and an empty cache.

Each is also given as a multiple of starting Python and importing PyTorch, timed in the same run.
"""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

RUN_ALL = str(Path(__file__).resolve().parent.parent / "run_all.py")

# Arguments, and the most seconds that we want each to take on two cores.
COMMANDS = {
    "--help": 1,
    "--list": 1,
    "build": 180,
    "--only orientation/fig3": 20,
    "--only orientation/fig5": 20,
    "--only perspective/table3": 20,
    "--only orientation/fig3 -p seed=gamma": 20,
}


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start


def main() -> None:
    unit = min(seconds("-c", "import torch") for _ in range(3))
    print(f"{'import torch':40}{unit:7.2f} s")
    with TemporaryDirectory() as folder:
        for command, limit in COMMANDS.items():
            taken = seconds(
                RUN_ALL, *command.split(), "--out", folder, "--cache", f"{folder}/cache"
            )
            print(f"{command:40}{taken:7.2f} s {taken / unit:6.1f}×  (wanted: under {limit} s)")


if __name__ == "__main__":
    main()
