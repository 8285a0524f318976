"""Making the missing records as Slurm jobs, on nodes that share this machine's cache."""
