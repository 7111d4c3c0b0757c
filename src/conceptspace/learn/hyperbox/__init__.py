"""Growing, contracting and merging hyperboxes: the kernels behind every hyperbox method."""
