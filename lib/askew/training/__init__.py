"""The networks, and one training loop for both papers. Importing this imports no torch."""

# Raise this when a network, or what the loop does to it, changes; tests/test_golden.py notices.
REVISION = 1
