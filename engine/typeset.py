"""LaTeX to SVG. Lessons travel in shared files, so only listed commands pass."""

import re
from functools import lru_cache

from engine.errors import InputError
from engine.text import _

SET_AT = 20
LONGEST = 300
_LETTERS = "alpha beta gamma delta epsilon varepsilon eta theta kappa lambda mu nu pi rho sigma tau phi omega"
_CAPITALS = "Delta Sigma Omega"
_SIGNS = "cdot times pm le ge ne approx to leftarrow rightarrow infty in partial nabla sum prod ldots cdots mid"
_SHAPES = "frac sqrt hat bar tilde overline left right quad qquad text mathrm mathbf mathbb min max log exp sin cos"
COMMANDS = frozenset(f"{_LETTERS} {_CAPITALS} {_SIGNS} {_SHAPES}".split())


@lru_cache(256)
def typeset(latex: str) -> bytes:
    if unknown := [name for name in re.findall(r"\\([A-Za-z]+)", latex) if name not in COMMANDS]:
        raise InputError(_("A formula cannot use the command “{name}”.").format(name="\\" + unknown[0]))
    if len(latex) > LONGEST:
        raise InputError(_("A formula can have {most} characters at most.").format(most=LONGEST))
    # The import takes a fifth of a second, and most tabs never need it.
    from ziamath.config import config
    from ziamath.zmath import Latex

    config.svg2 = False  # Qt draws SVG 2 symbols as garbage.
    try:
        return Latex(latex, size=SET_AT, color="black").svg().encode()
    except Exception as error:  # The converter's errors share no base class.
        raise InputError(_("The formula “{formula}” cannot be typeset.").format(formula=latex)) from error
