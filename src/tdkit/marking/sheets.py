"""Marking sheets as files: a row for each written answer, in which a student's words are only ever text."""

import io
import re
from itertools import count, takewhile
from pathlib import Path

from msgspec import Struct

from tdkit.errors import UserError
from tdkit.spreadsheets.reading import read_table
from tdkit.spreadsheets.writing import as_text_cell, csv_bytes, number_cell

_WIDTHS = {"student": 14, "question": 16, "answer": 80, "rubric": 50, "comment": 45, "marker": 12}
_NARROW = 7
_NEEDED = ("student", "score", "comment", "marker", "key")
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_LONGEST_CELL = 30_000


SheetRow = dict[str, str | float | None]
"""By the column's title."""


class Entry(Struct, frozen=True):
    """A row as a marker sent it back."""

    sheet: Path
    line: int
    student: str
    out_of: str
    score: str
    comment: str
    marker: str
    key: str
    items: dict[int, str]
    """The cells that are filled in, by the item's number."""

    @property
    def place(self) -> str:
        return f"{self.sheet.name}, row {self.line}"


def sheet_bytes(rows: list[SheetRow], suffix: str) -> bytes:
    header = list(dict.fromkeys(title for row in rows for title in row))
    table = [[_fitted(cell) if isinstance(cell, str) else cell for cell in row.values()] for row in rows]
    if suffix == ".xlsx":
        return _workbook(header, table)
    cells = [[as_text_cell(c) if isinstance(c, str) else number_cell(c) for c in row] for row in table]
    # Quotes keep a spreadsheet that splits on semicolons from starting a new cell inside an answer.
    return csv_bytes([header, *cells], encoding="utf-8-sig", quote_all=True)


def read_sheet(path: Path) -> list[Entry]:
    table = read_table(path, lambda cells: set(_NEEDED) <= {cell.lower() for cell in cells})
    if table is None:
        raise UserError(f"{path} is not a marking sheet: it needs the columns {', '.join(_NEEDED)}.")
    columns = [table.column(title) for title in (*_NEEDED, "out of")]
    numbers = takewhile(lambda number: table.column(f"item {number}") is not None, count(1))
    items = {number: table.column(f"item {number}") for number in numbers}
    entries = []
    for row in table.rows:
        student, score, comment, marker, key, out_of = (row[column] for column in columns)
        filled = {number: row[column] for number, column in items.items() if row[column]}
        entries.append(Entry(path, row.line, student, out_of, score, comment, marker, key, filled))
    return entries


def _fitted(text: str) -> str:
    text = _NOT_XML.sub("", text)
    return text if len(text) <= _LONGEST_CELL else f"{text[:_LONGEST_CELL]}\n[Cut short: see `tdkit show`.]"


def _workbook(header: list[str], table: list[list[str | float | None]]) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.utils import get_column_letter

    workbook = Workbook()
    sheet = workbook.worksheets[0]
    sheet.title, sheet.freeze_panes = "marking", "A2"
    for column, title in enumerate(header, 1):
        sheet.cell(1, column, title).font = Font(bold=True)
        sheet.column_dimensions[get_column_letter(column)].width = _WIDTHS.get(title, _NARROW)
    wrapped = Alignment(wrap_text=True, vertical="top")
    for line, row in enumerate(table, 2):
        for column, value in enumerate(row, 1):
            cell = sheet.cell(line, column, value)
            cell.alignment = wrapped
            if isinstance(value, str):
                # openpyxl takes a leading = for a formula. The prefix keeps it text when edited, too.
                cell.data_type, cell.quotePrefix = "s", True
    data = io.BytesIO()
    workbook.save(data)
    return data.getvalue()
