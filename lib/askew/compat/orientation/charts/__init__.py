"""The charts that released notebooks leave to the library."""
