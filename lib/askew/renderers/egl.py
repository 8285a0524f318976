"""Finding a headless OpenGL driver."""

import os
import sys
import tempfile
from pathlib import Path

from askew.errors import AskewError

MISSING = (
    "Rendering needs the system libraries libEGL and libGL with a driver "
    "(on Debian or Ubuntu: apt-get install libegl1 libgl1 libgl1-mesa-dri)"
)


def prepare() -> None:
    """Point EGL at every driver there is. Call this before anything loads OpenGL."""
    os.environ.setdefault("PYOPENGL_PLATFORM", "egl")
    # conda-forge's libEGL doesn't look for conda-forge's Mesa. The system's drivers come
    # first, so that a GPU is preferred.
    roots = ["/etc", "/usr/share", Path(sys.prefix, "share")]
    folders = os.pathsep.join(f"{root}/glvnd/egl_vendor.d" for root in roots)
    os.environ.setdefault("__EGL_VENDOR_LIBRARY_DIRS", folders)
    # Mesa's software renderer takes no threads of its own: runs are what goes in parallel.
    os.environ.setdefault("LP_NUM_THREADS", "0")
    os.environ.setdefault("MESA_SHADER_CACHE_DISABLE", "true")  # it would be in the user's home
    # Without one, Mesa makes a folder in /tmp, and crashes if another worker makes it first.
    os.environ.setdefault("XDG_RUNTIME_DIR", tempfile.gettempdir())


def unavailable(cause: Exception) -> AskewError:
    return AskewError(f"{MISSING}; opening them gave: {' '.join(str(cause).split())}.")
