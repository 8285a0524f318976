"""The perspective paper's charts."""
