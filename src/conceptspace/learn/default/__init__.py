"""The parts of the default learner: a file for each kind of region."""
