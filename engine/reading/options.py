"""What the user can tell the reader. A field of None is left to the reader to find out."""

from collections.abc import Mapping
from typing import Annotated, ClassVar

from engine.controls import Choice, Number, Pick, Toggle, Words
from engine.settings import Fields
from engine.text import N_

MISSING = ("?", "-", "--", "–", "—", ".", "NA", "N/A", "n.a.", "NaN", "null", "#N/A", "#DIV/0!")


class Reading(Fields):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Reading"): ("sheet", "encoding", "separator", "first_row", "header", "decimal", "missing")
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {"sheet": ("first_row", "header")}

    sheet: Annotated[str | None, Pick(N_("Sheet"), N_("The sheet of a workbook, by name or by number from 1."))] = None
    encoding: Annotated[
        str | None,
        Choice(
            N_("Encoding"),
            N_("How the file’s bytes stand for letters."),
            {"utf-8": "UTF-8", "utf-16": "UTF-16", "gbk": "GBK", "windows-1252": "Windows-1252"},
            {"utf8": "utf-8", "utf-8-sig": "utf-8", "gb18030": "gbk", "cp1252": "windows-1252"},
        ),
    ] = None
    separator: Annotated[
        str | None,
        Choice(
            N_("Separator"),
            N_("What stands between two cells."),
            {
                "comma": N_("Comma"),
                "semicolon": N_("Semicolon"),
                "tab": N_("Tab"),
                "bar": N_("Vertical bar"),
                "spaces": N_("Spaces"),
                "gaps": N_("Two or more spaces"),
            },
            {",": "comma", ";": "semicolon", "\t": "tab", "\\t": "tab", "|": "bar", " ": "spaces", "space": "spaces"},
        ),
    ] = None
    first_row: Annotated[
        int | None,
        Number(
            N_("First row"), N_("The line, from 1, on which the table begins."), 1, 10**7, whole=True, slider=(1, 100)
        ),
    ] = None
    header: Annotated[
        bool | None, Toggle(N_("The first row holds names"), N_("Otherwise it is data, and the columns are numbered."))
    ] = None
    decimal: Annotated[
        str | None,
        Choice(
            N_("Number format"),
            N_("The decimal mark of the whole file. The other mark then groups thousands."),
            {"point": N_("Decimal point: 1,234.5"), "comma": N_("Decimal comma: 1.234,5")},
            {".": "point", ",": "comma"},
        ),
    ] = None
    missing: Annotated[
        tuple[str, ...], Words(N_("Missing markers"), N_("What stands for no value, besides an empty cell."))
    ] = MISSING
