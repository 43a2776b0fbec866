"""Cuts the bundled font from Adobe's Source Sans 3 (the `TTF` folder of its release).

uv run --with fonttools scripts/subset_font.py FOLDER
"""

import sys
from pathlib import Path

from fontTools import subset
from fontTools.ttLib import TTFont

# The licence reserves the name "Source" for the unchanged font.
FAMILY = "Fitlens Sans"
FONTS = Path(__file__).parent.parent / "resources" / "fonts"
# Latin, Greek, and punctuation up to the geometric shapes.
CHARACTERS = [*range(0x20, 0x17F), *range(0x391, 0x3CA), *range(0x2010, 0x2600)]


def cut(folder: Path, weight: str) -> None:
    font = TTFont(folder / f"SourceSans3-{weight}.ttf")
    cutter = subset.Subsetter(subset.Options(layout_features=["kern"], name_IDs=[0, 1, 2, 4, 6, 13, 14], hinting=False))
    cutter.populate(unicodes=CHARACTERS)
    cutter.subset(font)
    # A smaller em makes the letters as large as those of the system fonts that stand in for other scripts.
    font["head"].unitsPerEm = 900
    lines, windows = font["hhea"], font["OS/2"]
    lines.ascent = windows.sTypoAscender = windows.usWinAscent = 900
    lines.descent = windows.sTypoDescender = -270
    windows.usWinDescent = 270
    names = {1: FAMILY, 2: weight, 4: f"{FAMILY} {weight}", 6: f"{FAMILY.replace(' ', '')}-{weight}"}
    for record in font["name"].names:
        record.string = names.get(record.nameID, record.string)
    font.save(FONTS / f"{names[6]}.ttf")


if __name__ == "__main__":
    for weight in ("Regular", "Bold"):
        cut(Path(sys.argv[1]), weight)
