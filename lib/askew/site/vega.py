"""What we need of vl-convert, made in a process of its own.

Its JavaScript engine reserves over 64 GB of addresses, and kills its process if it can't.
"""

import json
import resource
import subprocess
import sys
from importlib.metadata import version

from askew.errors import AskewError
from askew.runs.memos import remembered
from askew.runs.options import Options

_PROGRAM = """
import contextlib, json, resource, sys
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
with contextlib.suppress(ValueError):  # macOS refuses
    resource.setrlimit(resource.RLIMIT_AS, 2 * resource.getrlimit(resource.RLIMIT_AS)[1:])
import vl_convert
made = getattr(vl_convert, sys.argv[1])(**json.load(sys.stdin))
sys.stdout.buffer.write(made.encode() if isinstance(made, str) else made)
"""


def bundle() -> str:
    """Vega, Vega-Lite and vega-embed as one script. The cache keeps it, if it can."""

    def make() -> str:
        advice = " Once will do, as the cache keeps what it makes."
        return _call("javascript_bundle", {}, advice).decode()

    try:
        return remembered(Options(), [], ["vega", version("vl-convert-python")], make)
    except OSError:
        return make()


def png(chart: object, scale: float) -> bytes:
    return _call("vegalite_to_png", {"vl_spec": chart, "scale": scale})


def _call(function: str, arguments: dict[str, object], advice: str = "") -> bytes:
    command = [sys.executable, "-P", "-c", _PROGRAM, function]
    done = subprocess.run(command, input=json.dumps(arguments).encode(), capture_output=True)
    if not done.returncode:
        return done.stdout
    limit = resource.getrlimit(resource.RLIMIT_AS)[1]
    if done.returncode < 0 and limit != resource.RLIM_INFINITY:
        raise AskewError(
            f"vl-convert, which prepares the charts, can't start under ulimit -v ({limit / 1e9:.0f}"
            " GB here): it reserves over 64 GB of addresses, though it uses little memory. Give "
            f"this command where there is no such limit.{advice}"
        )
    said = done.stderr.decode(errors="replace").strip()
    raise AskewError(f"vl-convert, which prepares the charts, failed.\n{said}")
