"""The parts of fuzzy c-means."""
