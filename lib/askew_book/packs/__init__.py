"""Training on another machine: `packing` before, `running` there, and `archives` to come home."""

# Within a pack, and within the folder that it unpacks to.
SPECS, RESULTS, CACHE, DATA = "specs.pickle", "results", "cache", "data"
