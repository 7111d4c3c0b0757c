"""Words for dimensions and values, the evidence about a case, and sentences made from both."""
