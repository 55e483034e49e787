"""Reads metadata that python-calamine omits: hidden rows and columns, ods merges, and uncached formulas.

Worksheet sizes are also checked, because python-calamine allocates every cell of the used range.
"""

import io
import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

lazy import xlrd

from wreckoner.errors import Message, Refusal
from wreckoner.formats.parsing import text_input
from wreckoner.formats.parsing.grid import require_row_count

type CellIndex = tuple[int, int]  # row and column, from 0

_NO_RESULT = Message(
    "unevaluated_formula", "a formula with no saved result. Open the file in a spreadsheet and save it again."
)
_FORMULA_ERROR = Message("formula_error", "the cell holds a spreadsheet error. Correct its formula.")
_FILLED_CELL = re.compile(rb' r="([A-Z]{1,3})([0-9]{1,7})"[^<>/]*><(?:\w+:)?(?:v|f|is)\b')
_HIDDEN_ROW = re.compile(rb'row(?= )(?=[^<>]* hidden="(?:1|true)")[^<>]* r="([0-9]{1,7})"')
_HIDDEN_COLUMNS = re.compile(
    rb'col(?= )(?=[^<>]* hidden="(?:1|true)")(?=[^<>]* min="([0-9]{1,5})")[^<>]* max="([0-9]{1,5})"'
)
# A formula whose result is empty text has the type `str`; one that was never evaluated does not.
_UNEVALUATED_CELL = re.compile(
    rb'<c(?![^<>]* t="(?:str|s|e|b)")[^<>]*? r="([A-Z]{1,3})([0-9]{1,7})"[^<>]*>'
    rb"<f(?:[^<>]*/>|[^<>]*>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>"
)


@dataclass
class WorksheetLayout:
    hidden_rows: set[int] = field(default_factory=set)
    hidden_columns: set[int] = field(default_factory=set)
    merged_ranges: list[tuple[CellIndex, CellIndex]] = field(default_factory=list)
    cell_errors: dict[CellIndex, Message] = field(default_factory=dict)
    has_merged_ranges: bool = False  # false if python-calamine must supply `merged_ranges`

    def hide_columns(self, start: int, stop: int) -> None:
        self.hidden_columns.update(range(start, min(stop, text_input.MAX_COLUMN_COUNT)))


def read_layouts(name: str, data: bytes) -> defaultdict[str, WorksheetLayout]:
    """Return the layout of each worksheet by title. Raise `Refusal` if the workbook exceeds a limit."""
    if data.startswith(text_input.OLE_SIGNATURE):
        return defaultdict(WorksheetLayout, _read_xls_layouts(data))
    with ZipFile(io.BytesIO(data)) as archive:
        if sum(member.file_size for member in archive.infolist()) > text_input.MAX_UNPACKED_BYTES:
            megabytes = text_input.MAX_UNPACKED_BYTES // 1_000_000
            raise Refusal(
                "workbook_too_large",
                "{name}: it unpacks to over {megabytes} MB. Save just the roster as a new file.",
                name=name,
                megabytes=megabytes,
            )
        if "xl/workbook.xml" in archive.namelist():
            return defaultdict(WorksheetLayout, _read_xlsx_layouts(name, archive))
        if "content.xml" in archive.namelist() and b"spreadsheet" in archive.read("mimetype"):
            return _OdsScanner(name).scan_layouts(archive.read("content.xml"))
    raise Refusal(
        "not_a_workbook",
        "{name}: this is not an xlsx, xls or ods workbook. Save it as one of those, or as CSV.",
        name=name,
    )


def require_cell_count(name: str, cell_count: int) -> None:
    if cell_count > text_input.MAX_VALUE_COUNT:
        raise Refusal(
            "too_many_cells",
            "{name}: it spans over {max_value_count:,} cells. Save just the roster.",
            name=name,
            max_value_count=text_input.MAX_VALUE_COUNT,
        )


def _parse_column_letters(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(letters))) - 1


def _read_xlsx_layouts(name: str, archive: ZipFile) -> dict[str, WorksheetLayout]:
    relationships = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    targets = {item.get("Id"): item.get("Target", "") for item in relationships}
    layouts, cell_count = {}, 0
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet"):
        target = next(targets[value] for key, value in sheet.items() if key.endswith("}id"))
        xml = archive.read(str(PurePosixPath("/xl", target)).lstrip("/"))
        require_row_count(name, xml.count(b"</c></row>"))
        require_cell_count(name, cell_count + xml.count(b"</c>"))
        if cells := _FILLED_CELL.findall(xml):
            column_count = 1 + max(map(_parse_column_letters, {letters for letters, _ in cells}))
            cell_count += column_count * max(map(int, {number for _, number in cells}))
            require_cell_count(name, cell_count)
        layout = layouts[sheet.get("name", "")] = WorksheetLayout()
        layout.hidden_rows = {int(number) - 1 for number in _HIDDEN_ROW.findall(xml)}
        for first, last in _HIDDEN_COLUMNS.findall(xml, 0, xml.find(b"sheetData")):
            layout.hide_columns(int(first) - 1, int(last))
        for letters, number in _UNEVALUATED_CELL.findall(xml) if b"<f" in xml else ():
            layout.cell_errors[int(number) - 1, _parse_column_letters(letters)] = _NO_RESULT
    return layouts


def _read_xls_layouts(data: bytes) -> dict[str, WorksheetLayout]:
    workbook = xlrd.open_workbook(
        file_contents=data, formatting_info=True, ragged_rows=True, logfile=io.StringIO()
    )
    return {
        sheet.name: WorksheetLayout(
            hidden_rows={index for index, row in sheet.rowinfo_map.items() if row.hidden},
            hidden_columns={index for index, column in sheet.colinfo_map.items() if column.hidden},
        )
        for sheet in workbook.sheets()
    }


class _OdsScanner:
    """Tracks the row and column of each element, since ods stores repetition counts and no addresses."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.layouts: defaultdict[str, WorksheetLayout] = defaultdict(WorksheetLayout)
        self.layout = WorksheetLayout()
        self.row = self.next_row = self.column = self.column_count = 0
        self.cell_count = self.earlier_cell_count = 0
        self.is_row_hidden = False

    def scan_layouts(self, xml: bytes) -> defaultdict[str, WorksheetLayout]:
        require_row_count(self.name, xml.count(b"</table:table-row>"))
        require_cell_count(self.name, xml.count(b"</table:table-cell>"))
        parser = expat.ParserCreate()
        parser.StartElementHandler = self._start_element
        parser.Parse(xml, True)
        return self.layouts

    def _start_element(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            first_column = self.column
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes or "table:formula" in attributes:
                self._read_filled_cell((self.row, first_column), attributes)
        elif tag == "table:table-row":
            self.row, self.column = self.next_row, 0
            self.next_row += int(attributes.get("table:number-rows-repeated", 1))
            self.is_row_hidden = attributes.get("table:visibility", "visible") != "visible"
        elif tag == "table:table-column":
            first_column = self.column
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if attributes.get("table:visibility", "visible") != "visible":
                self.layout.hide_columns(first_column, self.column)
        elif tag == "table:table":
            self.column = 0
            self.layout = self.layouts[attributes.get("table:name", "")]
            self.layout.has_merged_ranges = True
            self.next_row, self.column_count, self.earlier_cell_count = 0, 0, self.cell_count

    def _read_filled_cell(self, index: CellIndex, attributes: dict[str, str]) -> None:
        self.column_count = max(self.column_count, self.column)
        self.cell_count = self.earlier_cell_count + self.column_count * self.next_row
        require_cell_count(self.name, self.cell_count)
        if self.is_row_hidden:
            self.layout.hidden_rows.update(range(self.row, self.next_row))
        if "table:number-rows-spanned" in attributes or "table:number-columns-spanned" in attributes:
            last_row = index[0] + int(attributes.get("table:number-rows-spanned", 1)) - 1
            last_column = index[1] + int(attributes.get("table:number-columns-spanned", 1)) - 1
            self.layout.merged_ranges.append((index, (last_row, last_column)))
        if attributes.get("calcext:value-type") == "error":
            self.layout.cell_errors[index] = _FORMULA_ERROR
