"""The perspective paper: how much tolerance to a warp is built in, and how much is learned."""
