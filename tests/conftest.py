import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real tables and recordings, which is not part of the project."""
    if "CONCEPTSPACE_DATA" not in os.environ:
        pytest.skip("CONCEPTSPACE_DATA is not set")
    return Path(os.environ["CONCEPTSPACE_DATA"])
