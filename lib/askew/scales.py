"""The names of the scales. Each paper has its own table of what they set."""

from typing import Literal

Scale = Literal["smoke", "small", "paper"]
