"""Working through a table a part at a time, in a plain loop or on a Dask cluster.

Only ``cluster`` and ``collections`` import Dask.
"""
