"""The command line. Heavy imports wait until the arguments have been checked."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from askew import commands
from askew.errors import AskewError, warning_line
from askew.metrics.seeds import SEEDS
from askew.runs.cache import Part
from askew.runs.options import Device, default_cache
from askew.scales import Scale
from askew.site import SLOW_IMPORT

COMMANDS = {"build": commands.build, "train": commands.train, "publish": commands.publish}

_EPILOG = """\
commands:
  build     train what is missing, execute the chapters and build the site (the default)
  train     the training alone; needs no Jupyter
  publish   copy the book's finished runs to results/, with their figures' values
  verify    check the published figures; see verify --help
  analyze   the orientation analysis on your own predictions; see analyze --help
  views     write the test views as images, for your own model; see views --help
  cache     show the cache's size, and prune it; see cache --help
  test      run the quick tests, or with --slow the rest; further arguments go to pytest
"""


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="askew",
        description="Reproduce two papers on recognising things seen askew.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add(
        "command", nargs="?", default="build", choices=COMMANDS, metavar="COMMAND", help="see below"
    )
    add("--scale", choices=get_args(Scale), help="the parameters' defaults (default: small)")
    add(
        "--only",
        action="append",
        default=[],
        metavar="CHAPTER",
        help="such as orientation/fig3; may be repeated",
    )
    _add_settings(parser, "set a parameter; may be repeated")
    add("--list", action="store_true", help="show the chapters and their parameters")
    add("--plan", action="store_true", help="show what would be trained, and about how long")
    add("--fresh", action="store_true", help="ignore earlier runs: render and train everything")
    _add_out(parser, "the site")
    _add_machine(parser)
    add("--executor", choices=["local", "slurm"], default="local", help="(default: local)")
    add = parser.add_argument_group("with --executor slurm").add_argument
    add("--partition", metavar="NAME")
    add("--account", metavar="NAME")
    add("--time", metavar="LIMIT", help="of a job, as sbatch reads it (default: 4:00:00)")
    add("--gpus", type=int, metavar="N", help="of a job (default: 1 if the partition has any)")
    add("--cpus", type=int, metavar="N", help="of a job (default: 1, or 2 beside a GPU)")
    add("--memory", type=int, metavar="GB", help="of a job (default: what the largest run needs)")
    return parser


def _add_settings(parser: argparse.ArgumentParser, help: str) -> None:
    parser.add_argument(
        "-p", action="append", default=[], dest="settings", metavar="NAME=VALUE", help=help
    )


def _add_out(parser: argparse.ArgumentParser, what: str) -> None:
    help = f"for {what} (default: %(default)s)"
    parser.add_argument("--out", type=Path, default=Path("_build"), metavar="DIR", help=help)


def _add_machine(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--device", choices=get_args(Device), default="auto", help="where to train (default: auto)")
    add("--yes", action="store_true", help="don't ask before training for over an hour")
    add("--jobs", type=int, metavar="N", help="runs at once (default: what the machine holds)")
    _add_cache(parser)


def _add_cache(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--cache",
        type=Path,
        default=default_cache(),
        metavar="DIR",
        help="for images, weights and records (default: %(default)s)",
    )


def _cache_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="askew cache", description="Show the cache's size, and prune it.", allow_abbrev=False
    )
    parser.add_argument(
        "--prune",
        nargs="+",
        choices=get_args(Part),
        help="remove these; images are soon made again, and the others only by training",
    )
    _add_cache(parser)
    return parser


def _verify_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="askew verify",
        description="Check the published records, figures and verdicts. A mismatch exits 1.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("chapters", nargs="*", metavar="CHAPTER", help="such as orientation/fig3 (default: all)")
    add("--only", action="append", default=[], metavar="CHAPTER", help="the same, as in a build")
    add("--evaluate", action="store_true", help="also rerun the stored weights on new renders")
    add("--retrain", action="store_true", help="also train the runs again, and compare")
    add("--run", metavar="ID", help="check this run alone; the start of its hash will do")
    _add_machine(parser)
    parser.set_defaults(fresh=False)
    return parser


def _views_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="askew views",
        description="Write Figure 3's test views as PNG files, with a table of their angles.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--scale", choices=get_args(Scale), default="small", help="(default: small)")
    _add_settings(parser, "a parameter of orientation/fig3")
    add("--training", action="store_true", help="also write the training views, at the largest N")
    _add_out(parser, "views/")
    _add_cache(parser)
    return parser


def _analyze_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="askew analyze",
        description="The orientation paper's heatmap and model, for your own predictions.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("file", type=Path, help="CSV, plain or .gz, with the columns alpha,beta,gamma,correct")
    add("--seed", required=True, choices=SEEDS, help="the orientations that training showed")
    add(
        "--half-width",
        type=float,
        metavar="W",
        help="of both narrow axes, in the file's unit (default: Table 1's ranges)",
    )
    add("--cubelets", type=int, default=20, metavar="K", help="along each side (default: 20)")
    add("--degrees", action="store_true", help="angles are in degrees, not radians")
    add("--json", action="store_true", help="print the summary as JSON")
    _add_out(parser, "analysis.html")
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    sys.modules.setdefault(SLOW_IMPORT, None)  # type: ignore[arg-type]
    warnings.formatwarning = warning_line
    if isinstance(sys.stdout, io.TextIOWrapper):  # a path may hold bytes that are not UTF-8
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments[:1] == ["test"]:
            return commands.test(arguments[1:])
        if arguments[:1] == ["analyze"]:
            commands.analyze(_analyze_parser().parse_args(arguments[1:]))
            return 0
        if arguments[:1] == ["verify"]:
            command, given = commands.verify, _verify_parser().parse_intermixed_args(arguments[1:])
        elif arguments[:1] == ["cache"]:
            command, given = commands.show_cache, _cache_parser().parse_args(arguments[1:])
        elif arguments[:1] == ["views"]:
            command, given = commands.views, _views_parser().parse_args(arguments[1:])
        else:
            given = _parser().parse_args(arguments)
            command = commands.show_plan if given.plan else COMMANDS[given.command]
            command = commands.show_list if given.list else command
        # Building a spec for a user's folder keeps the folder's digest in the cache.
        os.environ["ASKEW_CACHE"] = str(given.cache.expanduser().resolve())
        command(given)
    except BrokenPipeError:  # as in `--list | head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    except (AskewError, OSError) as error:
        print(f"askew: {error}", file=sys.stderr)
        return getattr(error, "exit_status", 1)
    except KeyboardInterrupt:
        print("askew: Stopped. To go on, give the same command again.", file=sys.stderr)
        return 130
    return 0
