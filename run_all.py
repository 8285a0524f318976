"""Execute every chapter and build the site. `python run_all.py --help` says more."""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parent / "lib"))
    from askew_book.cli import main

    sys.exit(main())
