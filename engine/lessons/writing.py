"""“Copy as lesson step”: a tab's state as TOML."""

from typing import Any

import tomli_w

from engine.lessons.lesson import changed
from engine.settings import Settings
from engine.text import _


def as_step(tab: str, settings: Settings, at: float | None) -> str:
    start = type(settings)()
    wanted = settings.model_dump(mode="json", exclude_defaults=True)
    changes: dict[str, Any] = {name: value for name, value in wanted.items() if value is not None}
    # One change can imply another. What must stay at its default is then said too.
    reached, every = changed(start, changes), settings.model_dump(mode="json", exclude_none=True)
    changes |= {name: value for name, value in every.items() if getattr(reached, name) != getattr(settings, name)}
    step: dict[str, Any] = {"tab": tab, "title": _("A title"), "text": _("A few plain sentences."), "controls": []}
    step |= {} if at is None else {"at": round(at, 3)}
    lines = tomli_w.dumps({"step": step | {"set": changes}})
    return lines.replace("[step]", "[[step]]", 1)
