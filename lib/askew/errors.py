"""The failures that the command reports in a sentence, without a traceback."""


class AskewError(Exception):
    """Something went wrong that the message explains."""

    exit_status = 1


class InputError(AskewError, ValueError):
    """The user asked for something that doesn't exist or isn't allowed."""

    exit_status = 2
