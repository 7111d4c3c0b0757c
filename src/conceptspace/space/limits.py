"""The sizes past which a table is refused, and below which a row would show."""

from conceptspace._checks import require

MAX_COLUMNS = 25_000
MAX_CONCEPTS = 2_000
MAX_CATEGORIES = 2_000
#: Nothing that the default learner stores rests on fewer rows than this.
LEAST_ROWS = 3


def check_width(columns: int) -> None:
    require(columns <= MAX_COLUMNS, f"The table has {columns:,} columns, and the limit is {MAX_COLUMNS:,}.")


def check_categories(name: str, count: int) -> None:
    require(
        count <= MAX_CATEGORIES, f"{name!r} has {count:,} categories, and the limit is {MAX_CATEGORIES:,}."
    )
