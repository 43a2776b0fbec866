"""Brings the Chinese catalogue up to date with the source, and compiles it.

uv run scripts/translations.py
"""

from pathlib import Path

from babel.messages import Catalog, extract, mofile, pofile

ROOT = Path(__file__).parent.parent
CATALOGUE = ROOT / "resources" / "locale" / "zh" / "LC_MESSAGES" / "fitlens.po"


def shown_texts() -> Catalog:
    template = Catalog()
    for path in [ROOT / "main.py", *sorted(ROOT.glob("engine/**/*.py")), *sorted(ROOT.glob("gui/**/*.py"))]:
        for _line, message, _comments, _context in extract.extract_from_file("python", path):
            template.add(message)
    return template


def read_catalogue() -> Catalog:
    with CATALOGUE.open("rb") as file:
        return pofile.read_po(file, "zh_Hans")


if __name__ == "__main__":
    catalogue = read_catalogue()
    catalogue.update(shown_texts(), no_fuzzy_matching=True, update_creation_date=False)
    with CATALOGUE.open("wb") as file:
        file.write(b'msgid ""\nmsgstr ""\n"Language: zh_Hans\\n"\n"Content-Type: text/plain; charset=utf-8\\n"\n')
        file.write(b'"Plural-Forms: nplurals=1; plural=0;\\n"\n\n')
        pofile.write_po(file, catalogue, width=0, omit_header=True, ignore_obsolete=True)
    compiled = read_catalogue()
    with CATALOGUE.with_suffix(".mo").open("wb") as file:
        mofile.write_mo(file, compiled)
    for message in compiled:
        if message.id and not (message.string[0] if message.pluralizable else message.string):
            print("Not translated:", message.id)
