"""Which code made a record."""

import hashlib
import json
import platform
import re
import shutil
import subprocess
import sys
from collections.abc import Iterable
from datetime import UTC, datetime
from typing import Any

from askew.errors import AskewError
from askew.files import PACKAGE, book_root

_LIBRARIES = "numpy", "scipy", "torch", "timm", "moderngl", "pyrender", "sklearn"
PACKED = "packed.json"  # in a pack's copy of the package: what git said when it was packed

# What drew the images that this process has used since its present job began.
drawn_by: set[str] = set()


def _git(*arguments: str) -> str:
    """Git's answer in a checkout of askew; nothing in an installed copy."""
    if not (shutil.which("git") and (book_root() / ".git").exists()):
        return ""
    return subprocess.run(["git", *arguments], cwd=PACKAGE, capture_output=True, text=True).stdout


def _packed() -> dict[str, Any]:
    return json.loads(file.read_bytes()) if (file := PACKAGE / PACKED).exists() else {}


def is_foreign(commit: str) -> bool:
    """Whether this is a checkout that lacks the commit."""
    if not re.fullmatch("[0-9a-f]{40,64}", commit):
        return True
    return bool(_git("rev-parse", "HEAD")) and _git("cat-file", "-t", commit) != "commit\n"


def uncommitted_edits(code: Iterable[str]) -> list[str]:
    """The files among these files and folders of the package that differ from the commit."""
    paths = sorted(set(code))
    if absent := [path for path in paths if not (PACKAGE / path).exists()]:
        raise AskewError(f"A spec's `code` names {', '.join(absent)}, which {PACKAGE} lacks.")
    if packed := _packed():
        return [file for path in paths for file in packed["edits"][path]]
    status = _git("status", "--porcelain", "--", *paths) if paths else ""
    return [line[3:] for line in status.splitlines()]


def of_code(code: Iterable[str]) -> dict[str, Any]:
    return {
        "commit": _git("rev-parse", "HEAD").strip() or _packed().get("commit"),
        "uncommitted_edits": bool(uncommitted_edits(code)),
    }


def digest(code: Iterable[str]) -> str:
    """Of the source in these files and folders of the package, committed or not."""
    paths = (PACKAGE / path for path in sorted(set(code)))
    files = (file for path in paths for file in sorted(path.rglob("*.py")) or [path])
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


def of_process() -> dict[str, Any]:
    versions = {
        name: str(sys.modules[name].__version__) for name in _LIBRARIES if name in sys.modules
    }
    return {
        "finished": datetime.now(UTC).isoformat(timespec="seconds"),
        "versions": {"python": platform.python_version(), **versions},
        **({"drawn_by": sorted(drawn_by)} if drawn_by else {}),
    }
