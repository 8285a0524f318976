"""Testing a paper's claims: estimates from repeats, verdicts, and how pages show them."""
