import ast
import gettext
import re
import unicodedata
from pathlib import Path

import pytest
from fontTools.ttLib import TTFont

import resources
from engine.labs import TITLES
from engine.lessons.lesson import built_in
from engine.text import number, prose, use_language
from scripts.translations import read_catalogue, shown_texts

ROOT = Path(__file__).parent.parent
COMPILED = gettext.translation("fitlens", resources.FOLDER / "locale", ["zh"])


def pairs():
    """The English, and the Chinese of the source catalogue. Of two English forms, the plural."""
    return {
        message.id: (message.id[1], message.string[0]) if message.pluralizable else (message.id, message.string)
        for message in read_catalogue()
        if message.id
    }


def test_every_shown_text_is_translated_and_compiled():
    translated = pairs()
    assert {message.id for message in shown_texts() if message.id} == set(translated)
    for key, (english, chinese) in translated.items():
        assert chinese, english
        assert (COMPILED.gettext(key) if isinstance(key, str) else COMPILED.ngettext(*key, 1)) == chinese
        if len(re.findall(r"[a-z]{3,}", re.sub(r"\{.*?\}", "", english))) > 1:
            assert re.search("[\u4e00-\u9fff]", chinese), english


def test_placeholders_are_named_and_match():
    for english, chinese in pairs().values():
        assert not re.search(r"\{\d*\}|%[sd]", english)
        assert set(re.findall(r"\{.*?\}", english)) == set(re.findall(r"\{.*?\}", chinese)), english


def test_no_shown_text_hides_in_an_f_string_where_babel_would_miss_it():
    for path in [*ROOT.glob("engine/**/*.py"), *ROOT.glob("gui/**/*.py")]:
        strings = [
            node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.FormattedValue)
        ]
        assert not [node.lineno for node in strings if re.search(r"\b_\(['\"]", ast.unparse(node))], path


@pytest.mark.parametrize("weight", ["Regular", "Bold"])
def test_the_bundled_fonts_have_every_glyph(weight):
    covered = set()
    for path in (resources.FOLDER / "fonts").glob(f"*-{weight}.*"):
        with TTFont(path) as font:
            covered |= set(map(chr, font.getBestCmap()))
    shown = [text for pair in pairs().values() for text in pair]
    shown += [path.read_text("utf-8") for path in (*built_in().values(), *ROOT.glob("gui/**/*.py"))]
    assert {one for one in "".join(shown) if unicodedata.category(one) != "Cc"} - covered == set()


@pytest.mark.parametrize("name", TITLES)
def test_the_language_changes_the_words_and_neither_keys_nor_numbers(report, name):
    english, chinese = report(name), report(f"{name} --language zh")
    assert (english["settings"], english["readouts"]) == (chinese["settings"], chinese["readouts"])
    assert all(re.search("[\u4e00-\u9fff]", note) for note in chinese["notes"])


def test_chinese_prose_spaces_latin_names_and_leaves_quoted_ones_alone():
    use_language("zh")
    try:
        assert prose("SGD在“A班”里。", "酒精度 的权重") == "SGD 在“A班”里。酒精度的权重"
    finally:
        use_language("en")


def test_a_measure_of_millions_takes_a_power_of_ten_and_a_count_does_not():
    assert (number(274_971_137.2, 2), number(274_971_137), number(2_500_000.0)) == ("2.7e8", "274,971,137", "2,500,000")
