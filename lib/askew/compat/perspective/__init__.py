"""The perspective modules of the first release, whose tables had labels for keys."""
