"""The orientation paper's charts, in Altair."""
