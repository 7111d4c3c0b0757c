"""Where recordings were made."""

import os
from collections.abc import Mapping, Sequence
from typing import TypeAlias

import numpy as np

from conceptspace._typing import Floats
from conceptspace.errors import InputError
from conceptspace.qualities.sound.files import Recording, look_up
from conceptspace.tables import read_cases
from conceptspace.tables.report import listing

#: Latitude and longitude, in degrees.
Place: TypeAlias = tuple[float, float]
#: A table with the columns file, latitude and longitude, or the same as a dict.
Places: TypeAlias = str | os.PathLike[str] | Mapping[str, Place]

AXES = ("place_x", "place_y", "place_z")


def on_globe(place: Place) -> Floats:
    """The point on the unit sphere."""
    latitude, longitude = np.radians(place)
    return np.array([*np.cos(latitude) * np.array([np.cos(longitude), np.sin(longitude)]), np.sin(latitude)])


def places_of(recordings: Sequence[Recording], places: Places | None) -> Sequence[Place | None]:
    """Each recording's place. The entry that matches most of the end of its path counts."""
    if places is None:
        return [None] * len(recordings)
    if not isinstance(places, Mapping):
        batches = read_cases(places, {"latitude": "number", "longitude": "number"}, id_column="file")
        places = {
            name: row
            for batch in batches
            for name, row in zip(batch.ids, batch.features.iter_rows(), strict=True)
            if name and None not in row
        }
    for name, (latitude, longitude) in places.items():
        if not (abs(latitude) <= 90 and abs(longitude) <= 360):
            raise InputError(f"The place of {name} is not in degrees: {latitude}, {longitude}.")

    found = look_up(recordings, places)
    if missing := [r.name for r, where in zip(recordings, found, strict=True) if where is None]:
        raise InputError(f"No latitude and longitude are given for {listing(missing)}.")
    return found
