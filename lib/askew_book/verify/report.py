"""What a verification found."""

from collections.abc import Iterator
from contextlib import contextmanager

from askew.errors import AskewError


class Report:
    """Prints as it goes, and remembers the mismatches."""

    def __init__(self) -> None:
        self.mismatches: list[str] = []

    def say(self, line: str) -> None:
        print(line, flush=True)

    def mismatch(self, line: str) -> None:
        if line not in self.mismatches:
            self.mismatches.append(line)

    @contextmanager
    def catching(self) -> Iterator[None]:
        """Take a failure for a mismatch, and go on."""
        try:
            yield
        except AskewError as error:
            self.mismatch(str(error))

    def conclude(self) -> None:
        if count := len(self.mismatches):
            heading = "1 mismatch:" if count == 1 else f"{count} mismatches:"
            raise AskewError("\n".join([heading, *self.mismatches]))
        self.say("Everything that was checked matches.")
