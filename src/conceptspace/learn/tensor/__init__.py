"""The trainable shapes of a logic tensor network, and the satisfiability that they maximise."""
