"""A Result as plain values, for JSON, for the terminal and for the claims of lessons."""

import json
import math
from typing import Any

from engine.result import Readout, Result, Undefined
from engine.settings import merged
from engine.text import _, listed, plain


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def report(result: Result, given: dict[str, Any], at: float) -> dict[str, Any]:
    """Settings with the values in use, readouts, and notes that begin with the takeaway."""
    settings = result.settings
    offers = merged(settings.offers(), result.offers())
    unused = settings.unused() | {name for name, offer in offers.items() if offer.is_unused}
    values = settings.model_dump(mode="json")
    values |= {name: offer.value for name, offer in offers.items() if offer.value is not None}
    notes = [result.takeaway(at), *result.notes()]
    if idle := [flag(name) for name in given if name in unused]:
        notes.append(_("With these settings, {flags} had no effect.").format(flags=listed(idle)))
    readouts = {name: _plain_value(name, value, notes) for name, value in result.readouts().items()}
    shown = {name: value for name, value in values.items() if name not in unused}
    return {"settings": shown, "readouts": readouts, "notes": list(dict.fromkeys(notes))}


def _plain_value(name: str, value: Readout, notes: list[str]) -> Any:
    if isinstance(value, float) and not math.isfinite(value):
        value = Undefined(_("It is too large for floating point."))
    if isinstance(value, Undefined):
        notes.append(_("{name} is undefined: {reason}").format(name=name, reason=value.reason))
        return None
    return [_plain_value(name, part, notes) for part in value] if isinstance(value, list) else value


def as_json(found: dict[str, Any]) -> str:
    return json.dumps(found, indent=2, allow_nan=False)


def as_text(found: dict[str, Any]) -> str:
    takeaway, *notes = found["notes"]
    width = max(map(len, found["readouts"]))
    lines = [f"{name:<{width}}  {_readable(value)}" for name, value in found["readouts"].items()]
    return "\n".join([takeaway, "", *lines, "", *notes])


def _readable(value: Any) -> str:
    if isinstance(value, list):
        return listed((f"[{_readable(part)}]" if isinstance(part, list) else _readable(part) for part in value), 30)
    return _("undefined") if value is None else value if isinstance(value, str) else plain(value, 10)
