"""Credits and licences."""

from engine.data.sources import ABOUT
from engine.text import _


def about() -> str:
    from importlib.metadata import PackageNotFoundError, version

    try:
        name = f"fitlens {version('fitlens')}"
    except PackageNotFoundError:
        name = "fitlens"
    paragraphs = [
        name,
        _("The fundamentals of machine learning, by dragging things. MIT licence."),
        _(
            "Built on Qt for Python (LGPL 3); NumPy, SciPy, scikit-learn, threadpoolctl and ContourPy (BSD); and "
            "pyqtgraph, pydantic, ziamath, CleverCSV, charset-normalizer, calamine, Pillow and Tomli-W (MIT)."
        ),
        _("The fonts are subsets of Source Sans 3 and Noto Sans SC, both under the SIL Open Font License."),
        "\n".join(_(ABOUT[name]) for name in ("housing", "iris", "breast-cancer", "diabetes", "wine")),
    ]
    return "\n\n".join(paragraphs)
