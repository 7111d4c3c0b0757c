"""Finding domains: groups of dimensions that belong together."""
