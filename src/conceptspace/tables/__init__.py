"""Reading and writing users' tables: CSV, TSV, Excel and Parquet."""

from conceptspace.tables.cases import Cases, read_cases
from conceptspace.tables.examples import Examples, read_examples
from conceptspace.tables.options import Conventions, Kind, ReadOptions
from conceptspace.tables.report import ColumnReport, Role
from conceptspace.tables.writing import check_format, printable, write_table

__all__ = [
    "Cases",
    "ColumnReport",
    "Conventions",
    "Examples",
    "Kind",
    "ReadOptions",
    "Role",
    "check_format",
    "printable",
    "read_cases",
    "read_examples",
    "write_table",
]
