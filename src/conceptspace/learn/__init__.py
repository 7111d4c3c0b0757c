"""The estimators, one per file, on one shared base."""
