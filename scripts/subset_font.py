"""Cuts the bundled fonts from their originals.

uv run scripts/subset_font.py latin FOLDER    # the `TTF` folder of Adobe's Source Sans 3
uv run scripts/subset_font.py han FOLDER      # the folder of NotoSansCJK-Regular.ttc, from Debian's fonts-noto-cjk
"""

import sys
from pathlib import Path

import PySide6
from fontTools import subset
from fontTools.ttLib import TTFont

ROOT = Path(__file__).parent.parent
FONTS = ROOT / "resources" / "fonts"
# Latin, Greek, and punctuation up to the geometric shapes.
LATIN = [*range(0x20, 0x17F), *range(0x391, 0x3CA), *range(0x2010, 0x2600)]
SIMPLIFIED_CHINESE = 2


def han_characters() -> list[int]:
    """All that the app and Qt's dialogs show, and the 3,755 common characters of GB 2312 for users' own names."""
    paths = [*ROOT.glob("resources/**/*.po"), *ROOT.glob("resources/lessons/*.toml"), *ROOT.glob("gui/**/*.py")]
    text = "".join(path.read_text("utf-8") for path in paths)
    # The messages in a .qm file are UTF-16, at either parity.
    stock = next(Path(PySide6.__file__).parent.rglob("qtbase_zh_CN.qm")).read_bytes()
    level_two = set(_gb2312(range(0xD8, 0xF8)))
    text += "".join(level_two & {one for start in (0, 1) for one in stock[start:].decode("utf-16-be", "ignore")})
    return [ord(one) for one in set(text + _gb2312([0xA1, 0xA3, *range(0xB0, 0xD8)])) if ord(one) >= 0x2600]


def _gb2312(rows) -> str:
    return "".join(bytes([row, cell]).decode("gb2312", "ignore") for row in rows for cell in range(0xA1, 0xFF))


def cut(font: TTFont, characters: list[int], family: str, weight: str, em: int) -> None:
    """The licences reserve the original names for the unchanged fonts."""
    options = subset.Options(layout_features=["kern"], name_IDs=[0, 1, 2, 4, 6, 13, 14], hinting=False)
    options.drop_tables += ["vhea", "vmtx", "VORG", "BASE"]
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=characters)
    cutter.subset(font)
    # Both fonts have the same height of line, so that mixing them moves nothing.
    font["head"].unitsPerEm = em
    lines, windows = font["hhea"], font["OS/2"]
    lines.ascent = windows.sTypoAscender = windows.usWinAscent = em
    windows.usWinDescent = round(0.3 * em)
    lines.descent = windows.sTypoDescender = -windows.usWinDescent
    names = {1: family, 2: weight, 4: f"{family} {weight}", 6: f"{family.replace(' ', '')}-{weight}"}
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.string)
    if "CFF " in font:
        font["CFF "].cff.fontNames = [names[6]]
    font.save(FONTS / f"{names[6]}.{'otf' if 'CFF ' in font else 'ttf'}")


if __name__ == "__main__":
    script, folder = sys.argv[1], Path(sys.argv[2])
    for weight in ("Regular", "Bold"):
        if script == "latin":
            # A smaller em makes the letters as large as the Chinese characters beside them.
            cut(TTFont(folder / f"SourceSans3-{weight}.ttf"), LATIN, "Fitlens Sans", weight, 900)
        else:
            whole = TTFont(folder / f"NotoSansCJK-{weight}.ttc", fontNumber=SIMPLIFIED_CHINESE)
            cut(whole, han_characters(), "Fitlens Han", weight, 1000)
