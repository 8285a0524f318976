"""The command line. Heavy imports wait until the arguments have been checked."""

import argparse
import gc
import io
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import get_args

from askew.errors import AskewError, InputError, warning_line
from askew.machine import Device, default_cache
from askew.metrics.seeds import SEEDS
from askew.runs.scales import Scale
from askew_book import commands
from askew_book.cache import Part
from askew_book.site import GARBAGE_THRESHOLD, SLOW_IMPORT

COMMANDS = {"build": commands.build, "train": commands.train, "publish": commands.publish}

_EPILOG = """\
commands:
  build      train what is missing, execute the chapters and build the site (the default)
  train      the training alone; needs no Jupyter
  publish    copy the book's finished runs to results/, with their figures' values
  verify     check the published figures; see verify --help
  analyze    the orientation analysis on your own predictions; see analyze --help
  tolerance  test a trained network under the four distortions; see tolerance --help
  views      write the test views as images, for your own model; see views --help
  table      write a paper's results as CSV; see table --help
  cache      show the cache's size, and prune it; see cache --help
  pack       write the missing runs as one file, to train on another machine; see pack --help
  import     put that machine's records into the cache; see import --help
  doctor     say what this machine will use and why, and try its GPU
  test       run the quick tests, or with --slow the rest; further arguments go to pytest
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
    add("command", nargs="?", default="build", metavar="COMMAND", help="see below")
    _add_work(parser)
    add("--list", action="store_true", help="show the chapters and their parameters")
    add("--plan", action="store_true", help="show what would be trained, and about how long")
    add("--name", help="keep this rerun or sweep of one chapter, on a page of its own")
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


def _add_work(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--scale", choices=get_args(Scale), help="the parameters' defaults (default: small)")
    add(
        "--only",
        action="append",
        default=[],
        metavar="CHAPTER",
        help="such as orientation/fig3; may be repeated",
    )
    _add_settings(parser, "set a parameter; may be repeated")
    add(
        "--sweep",
        action="append",
        default=[],
        metavar="NAME=A,B,C",
        help="compare one chapter across these values; two sweeps give their product",
    )
    add("--fresh", action="store_true", help="ignore earlier runs: render and train everything")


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
        help="remove these; images and features come back when needed, the others only by training",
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
    add("--scale", choices=get_args(Scale), help="(default: small)")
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


def _tolerance_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="askew tolerance",
        description="How much accuracy a trained network keeps when images are seen at a slant.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("model", metavar="MODEL", help="a timm name, or module:function")
    help = "with a subfolder for each class, named by WordNet id or class index"
    add("--images", required=True, metavar="FOLDER", help=help)
    add("--image-size", type=int, metavar="PX", help="for module:function (default: 224)")
    add("--json", action="store_true", help="print the numbers as JSON")
    add("--fresh", action="store_true", help="ignore earlier answers, and test again")
    _add_out(parser, "tolerance.html")
    _add_machine(parser)
    return parser


def _table_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="askew table",
        description="Write the accuracies of a paper's published runs to the output, as CSV.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("paper", choices=["orientation", "perspective"])
    add(
        "--cache",
        dest="also",
        type=Path,
        nargs="?",
        const=default_cache(),
        metavar="DIR",
        help="add the runs of this cache (without DIR: %(const)s)",
    )
    add("--columns", action="store_true", help="only say what each column holds")
    return parser


def _plain_parser(command: str, description: str) -> argparse.ArgumentParser:
    """For a command that uses the cache, and trains none of the book's runs."""
    parser = argparse.ArgumentParser(f"askew {command}", None, description, allow_abbrev=False)
    parser.set_defaults(device="auto", jobs=None, yes=True, fresh=False)
    _add_cache(parser)
    return parser


def _pack_parser() -> argparse.ArgumentParser:
    parser = _plain_parser(
        "pack",
        "Write the missing runs as one file. Elsewhere, `python FILE --out DIR` trains them.",
    )
    parser.add_argument("file", type=Path, metavar="FILE", help="such as runs.pyz")
    _add_work(parser)
    parser.add_argument(
        "--pretrained", action="store_true", help="also pack ImageNet weights, 45 MB or more each"
    )
    return parser


def _import_parser() -> argparse.ArgumentParser:
    parser = _plain_parser("import", "Check the records that a pack made, and cache all or none.")
    add = parser.add_argument
    add("files", type=Path, nargs="+", metavar="FILE", help="the pack's records-*.zip")
    add("--replace", action="store_true", help="give up other results that the cache has for them")
    return parser


def _doctor_parser() -> argparse.ArgumentParser:
    parser = _plain_parser("doctor", "Say what this machine will use and why, and try its GPU.")
    add = parser.add_argument
    add("--device", choices=get_args(Device), default="auto", help="to examine (default: auto)")
    add("--trial", action="store_true", help="make the trial on a CPU too")
    return parser


# The commands that have arguments of their own, and so come first.
_OWN_ARGUMENTS = {
    "verify": (_verify_parser, commands.verify),
    "analyze": (_analyze_parser, commands.analyze),
    "tolerance": (_tolerance_parser, commands.tolerance),
    "views": (_views_parser, commands.views),
    "table": (_table_parser, commands.table),
    "cache": (_cache_parser, commands.show_cache),
    "pack": (_pack_parser, commands.pack),
    "import": (_import_parser, commands.import_records),
    "doctor": (_doctor_parser, commands.doctor),
}


def _parsed(
    arguments: list[str],
) -> tuple[Callable[[argparse.Namespace], None], argparse.Namespace]:
    if arguments and arguments[0] in _OWN_ARGUMENTS:
        parser, command = _OWN_ARGUMENTS[arguments[0]]
        return command, parser().parse_intermixed_args(arguments[1:])
    given, unknown = _parser().parse_known_args(arguments)
    every = [*COMMANDS, *_OWN_ARGUMENTS, "test"]
    # After a misspelt option, what looks like a command may be that option's value.
    if given.command not in COMMANDS and not (unknown and unknown[0] == arguments[0]):
        if given.command in every:
            raise InputError(f"{given.command} must come before its options.")
        raise InputError(f"There is no command {given.command!r}. Choose from {', '.join(every)}.")
    given = _parser().parse_args(arguments)
    if given.name is not None and given.command != "build":
        raise InputError(f"--name keeps a page, and {given.command} builds none.")
    command = commands.show_plan if given.plan else COMMANDS[given.command]
    return commands.show_list if given.list else command, given


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else list(arguments)
    sys.modules.setdefault(SLOW_IMPORT, None)  # type: ignore[arg-type]
    gc.set_threshold(GARBAGE_THRESHOLD)
    warnings.formatwarning = warning_line
    if isinstance(sys.stdout, io.TextIOWrapper):  # a path may hold bytes that are not UTF-8
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        if arguments[:1] == ["test"]:
            return commands.test(arguments[1:])
        command, given = _parsed(arguments)
        if "cache" in given:  # building a spec for a user's folder keeps its digest there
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
