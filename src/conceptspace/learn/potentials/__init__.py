"""The parts of the potential classifier."""
