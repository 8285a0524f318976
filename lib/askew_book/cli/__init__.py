"""The command line. Each command is a function, and its docstring is its help.

The commands import torch, pandas and Jupyter only when they run, so that `--help` is quick.
"""

import atexit
import gc
import io
import os
import subprocess
import sys
import warnings
from collections.abc import Sequence
from itertools import pairwise

from cyclopts import App, CycloptsError, Parameter

from askew import __version__
from askew.errors import InputError, exit_status, warning_line
from askew.files import book_root
from askew.machine import cores, default_cache
from askew_book.cli import book, tools
from askew_book.site import GARBAGE_THRESHOLD, SLOW_IMPORT


def test(*arguments: str) -> int:
    """Run the quick tests, or with --slow the rest. Further arguments go to pytest."""
    if not (book_root() / "tests").is_dir():
        raise InputError("The tests come with a checkout of askew, not with the installed package.")
    # A file's tests stay in one process, where they share what they build.
    parallel = f"--numprocesses={min(cores(), 8)}", "--dist=loadfile"
    command = [sys.executable, "-m", "pytest", *parallel, *arguments]
    environment = {"OMP_NUM_THREADS": "1"} | os.environ
    return subprocess.run(command, cwd=book_root(), env=environment).returncode


app = App(
    name="askew",
    version=__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative=(), allow_repeating=True),
)
app.default(book.run)
app.command(book.verify)
app.command(tools.analyze)
app.command(tools.tolerance)
app.command(tools.views)
app.command(tools.table)
app.command(tools.show_cache, name="cache")
app.command(book.pack)
app.command(book.import_records, name="import")
app.command(tools.doctor)
app.command(test)
app.register_install_completion_command()


def main(arguments: Sequence[str] | None = None) -> int:
    sys.modules.setdefault(SLOW_IMPORT, None)  # type: ignore[arg-type]
    gc.set_threshold(GARBAGE_THRESHOLD)
    atexit.register(gc.freeze)  # or Python spends up to a second on its last search for garbage
    warnings.formatwarning = warning_line
    if isinstance(sys.stdout, io.TextIOWrapper):  # a path may hold bytes that are not UTF-8
        sys.stdout.reconfigure(errors="backslashreplace")
    return exit_status(lambda: _run(list(sys.argv[1:] if arguments is None else arguments)))


def _run(arguments: list[str]) -> int:
    first = arguments[0] if arguments else "build"
    known = [*book.COMMANDS, *(name for name in app if not name.startswith("-"))]
    if first not in known and not first.startswith("-"):
        raise InputError(f"There is no command {first!r}. Choose from {', '.join(known)}.")
    if first == "test":
        return test(*arguments[1:])
    if first == "table":  # its --cache may stand without a folder
        for place, (word, following) in enumerate(pairwise([*arguments, "-"])):
            if word == "--cache" and following.startswith("-"):
                arguments[place] = f"--cache={default_cache()}"
    try:
        command, given, _ = app.parse_args(arguments, print_error=False, exit_on_error=False)
    except CycloptsError as error:
        reason = error.__cause__ if isinstance(error.__cause__, InputError) else error
        raise InputError(" ".join(str(reason).splitlines())) from error
    try:
        command(*given.args, **given.kwargs)
    except BrokenPipeError:  # as in `--list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    return 0
