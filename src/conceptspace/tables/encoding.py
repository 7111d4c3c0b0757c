"""Bytes as text."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TextIO

from conceptspace.errors import InputError

# A table has too few words to tell one code page from another, so the others need --encoding.
_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_SAMPLE_BYTES = 1 << 16


def choose_encoding(path: Path, notes: list[str]) -> str:
    """Ask chardet about the first part of the file that is more than ASCII."""
    with path.open("rb") as file:
        while sample := file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES):
            if not sample.isascii():
                import chardet

                encoding = chardet.detect(sample, include_encodings=_ENCODINGS)["encoding"] or "utf-8"
                if "1252" in encoding:
                    notes.append("Read the text as Windows-1252. If letters look wrong, give --encoding.")
                return encoding
    return "utf-8"


@contextmanager
def open_text(path: Path, encoding: str) -> Iterator[TextIO]:
    """Open a file past any byte-order mark, with every kind of line end read as a newline."""
    try:
        stream = path.open(encoding=encoding)
    except LookupError as error:
        raise InputError(f"--encoding takes a name such as utf-8 or cp1250, not {encoding!r}.") from error
    with stream:
        try:
            if stream.read(1) != "\ufeff":
                stream.seek(0)
            yield stream
        except UnicodeError as error:
            raise InputError(
                f"{path} is not {encoding} text, a workbook or Parquet. If it is a text table, give its "
                "--encoding (such as cp1250, cp1251 or shift_jis), or save it as CSV UTF-8."
            ) from error
