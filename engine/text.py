"""Shown text: translation, and numbers as a reader wants them."""

import gettext
import math
import re
from collections.abc import Iterable
from numbers import Integral

import resources

LANGUAGES = {"en": "English", "zh": "中文"}
_HAN = "[\u4e00-\u9fff]"
_BESIDE_LATIN = re.compile(rf"(?<={_HAN})(?=[A-Za-z])|(?<=[A-Za-z\d])(?={_HAN})")
_BETWEEN_HAN = re.compile(rf"(?<=\u3002) |(?<={_HAN}) (?={_HAN})")
_language, _catalog = "en", gettext.NullTranslations()


def use_language(code: str) -> None:
    global _language, _catalog
    _language = code
    _catalog = gettext.translation("fitlens", resources.FOLDER / "locale", [code], fallback=code == "en")


def language() -> str:
    return _language


def _(message: str) -> str:
    return _catalog.gettext(message) if message else ""


def ngettext(singular: str, plural: str, count: int) -> str:
    return _catalog.ngettext(singular, plural, count)


def N_(message: str) -> str:
    """Mark a constant for extraction; `_` translates it when it is shown."""
    return message


def _scientific(value: float, digits: int) -> str:
    mantissa, exponent = f"{value:.{digits - 1}e}".split("e")
    return f"{float(mantissa):.{digits}g}e{int(exponent)}"


def plain(value: float, digits: int = 6) -> str:
    """A number as one would type it: 0.00002 rather than 2e-05, and no thousands marks."""
    if value == 0:
        return "0"
    if not 1e-6 <= abs(value) < 1e15:
        return _scientific(value, digits)
    text = f"{value:.{max(0, digits - 1 - math.floor(math.log10(abs(value))))}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


def number(value: float, digits: int = 4, within: tuple[float, float] = (1e-6, 1e9)) -> str:
    """A number for a sentence or a label. Outside `within` it takes a power of ten, and a measure does so from 1e7."""
    if not math.isfinite(value):
        return _("too large")
    is_count = isinstance(value, Integral) or digits >= 9
    if value and not within[0] <= abs(value) < (within[1] if is_count else min(within[1], 1e7)):
        return _scientific(value, digits).replace("-", "−")
    text = plain(value, digits)
    return (f"{float(text):,}".removesuffix(".0") if abs(value) >= 1000 else text).replace("-", "−")


def short(value: float, digits: int = 3) -> str:
    """A number for a tick or a narrow cell."""
    return number(value, digits, (1e-4, 1e6))


def raised(power: int) -> str:
    return str(power).translate(str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹"))


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def prose(*sentences: str) -> str:
    """Chinese takes a space beside a Latin name, and none between its own words. What is quoted stays as it is."""
    parts = re.split("(“[^”]*”)", " ".join(sentences))
    if _language == "zh":
        parts[::2] = (_BESIDE_LATIN.sub(" ", _BETWEEN_HAN.sub("", part)) for part in parts[::2])
    return "".join(parts)


def listed(names: Iterable[str], most: int = 12) -> str:
    shown = list(names)
    return _(", ").join([*shown[:most], "…"] if len(shown) > most else shown)
