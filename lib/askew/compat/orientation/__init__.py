"""The orientation paper's tables, sentences and tests, as released notebooks call them."""
