"""Specs, their records, and making the records that are missing. Knows neither paper."""
