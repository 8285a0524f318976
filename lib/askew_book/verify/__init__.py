"""Checking the published book: its records, its figures, its weights and its training."""
