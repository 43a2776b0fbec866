"""How people write numbers and dates."""

import re

# The minus of word processors, and the full-width forms of Chinese keyboards.
_PLAIN_CHARACTERS = {ord("−"): ord("-"), ord("–"): ord("-"), 0xFFE5: ord("¥")} | {
    code + 0xFEE0: code for code in range(0x21, 0x7F)
}
_UNITS = re.compile(r"^([-+]?)[$€£¥]\s*|\s*[$€£¥%]$")
_SPELLINGS = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{group}'’\s]\d{{3}})+|[1-9]\d?(,\d\d)+,\d{{3}})(\{mark}\d*)?|\{mark}\d+)"
        r"(e[-+]?\d+)?|[-+]?inf(inity)?",
        re.IGNORECASE,
    )
    for mark, group in ((".", ","), (",", "."))
}
_GROUPING = {".": re.compile(r"[,'’\s]"), ",": re.compile(r"[.'’\s]|,(?=.*,)")}
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = r"\d{1,2}:\d\d(:\d\d([.,]\d+)?)?\s*([ap]m|z|utc|[-+]\d\d:?\d\d)?"
_DATE = re.compile(
    r"([a-z]{3,9},? )?("
    r"\d{1,4}[-/.] ?\d{1,2}[-/.] ?\d{1,4}|(19|20)\d\d[-/]\d\d?|\d\d?/(19|20)\d\d"
    rf"|(\d\d?(st|nd|rd|th)?[-/. ]*)?{_MONTH}[-/ ]*\d\d?(st|nd|rd|th)?(,? ?\d\d(\d\d)?|\d\d)?|\d\d?[-/ ]{_MONTH}"
    r"|(\d{2,4}年)?\d\d?月\d\d?[日号]|\d{2,4}年\d\d?月"
    rf")([T ,]+{_TIME})?|{_TIME}",
    re.IGNORECASE,
)


def to_number(cell: str, mark: str) -> float | None:
    """The figure in a cell whose decimal mark is `mark`. Accountants write −3 as (3) or as 3-."""
    text = cell.strip().translate(_PLAIN_CHARACTERS)
    if text[:1] == "(" and text[-1:] == ")":
        text = "-" + text[1:-1]
    elif text[-1:] == "-":
        text = "-" + text[:-1]
    text = _UNITS.sub(r"\1", text)
    if not _SPELLINGS[mark].fullmatch(text):
        return None
    return float(_GROUPING[mark].sub("", text).replace(",", "."))


def is_number(cell: str) -> bool:
    return to_number(cell, ".") is not None or to_number(cell, ",") is not None


def only_mark(cell: str) -> str:
    """The one decimal mark under which this is a number. Empty if both fit, or neither."""
    fitting = [mark for mark in ".," if to_number(cell, mark) is not None]
    return fitting[0] if len(fitting) == 1 else ""


def is_date(cell: str) -> bool:
    """Or a time of day."""
    return _DATE.fullmatch(cell) is not None
