"""The makers of this paper's records: training and testing, fits, and neuron statistics."""
