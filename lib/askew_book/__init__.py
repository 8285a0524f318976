"""What builds, checks and ships the book. Chapters need only `askew`, which never imports this."""

import sys

if sys.platform == "win32":
    sys.exit("askew: On Windows, run this inside WSL, as it needs Linux's locks and processes.")
