from pathlib import Path

import numpy as np

from engine.command import open_table
from engine.controls import Choice, Number, Numbers, Source, Toggle
from engine.descent.runner import KINDS, Roster, Runner
from engine.errors import InputError
from engine.labs import TITLES, load_lab
from engine.reading.file import File
from engine.reading.options import Reading
from engine.reading.reader import Reader

DATA = Path(__file__).parent / "data"
CASES = DATA / "cases"
EXAMPLES = [(name, example) for name in TITLES for example in load_lab(name).examples]
VIEWS = [(name, view) for name in TITLES for view in load_lab(name).settings.controls()["show"].options]


def finish(name, example=None, **changes):
    lab = load_lab(name)
    if Path(changes.get("data", "")).is_file():
        changes["data"] = opened(changes["data"])
    return lab.finish((lab.example(example) if example else lab.settings()).replace(**changes))


def write_csv(path, **columns):
    rows = zip(*(np.asarray(values).tolist() for values in columns.values()), strict=True)
    path.write_text("\n".join([",".join(columns), *(",".join(map(str, row)) for row in rows)]), encoding="utf-8")
    return str(path)


def read_table(path, **reading):
    return Reader(File.at(path), Reading(**reading)).read()


def opened(path):
    """The name under which settings can use this file."""
    return open_table(Path(path), {})


def extremes(control):
    match control:
        case Number():
            return [control.low, control.high, *(round(end) if control.whole else end for end in control.slider or ())]
        case Toggle():
            return [False, True]
        case Choice():
            return list(control.options)
        case Source():
            return list(control.suggested)
        case Numbers():
            count = control.count or 3
            return [(value,) * count for value in (0.0, 1e-300, control.LIMIT, -control.LIMIT)]
        case Roster():
            kinds = list(KINDS)
            return [tuple(Runner(kind=kind) for kind in part) for part in (kinds[:10], kinds[1:], kinds[-1:])]
    return []


def at_extremes(settings):
    """Each field at each of its extremes, from these settings."""
    for name, control in settings.controls().items():
        for value in extremes(control) if name != "show" else ():
            try:
                yield settings.replace(**{name: value})
            except InputError:
                assert isinstance(control, Numbers), (name, value)


def some_results(lab, settings, most=12):
    """The Results of a run, or its first ones if it is long. None if the settings are refused."""
    try:
        return [result for _count, result in zip(range(most), lab.run(settings), strict=False)]
    except InputError as error:
        assert len(str(error)) > 15
        return None


def degenerate_tables(folder):
    return list(map(opened, write_degenerate_tables(folder)))


def write_degenerate_tables(folder):
    rng = np.random.default_rng(0)
    x, y = rng.uniform(size=40), rng.normal(size=40)
    labels = np.resize(["a", "b"], 40)
    tables = {
        "one_row": {"x": [1.5], "y": [2.5]},
        "two_rows": {"x": [1, 2], "y": [3.5, 5.5]},
        "same_x": {"x": np.full(40, 0.1), "y": y},
        "same_y": {"x": x, "y": np.full(40, 0.1)},
        "zeros": {"x": np.zeros(40), "y": np.zeros(40)},
        "tiny": {"x": x * 1e-12, "y": y * 1e-12},
        "huge": {"x": x * 1e12, "y": y * 1e12},
        "years": {"x": np.arange(1980, 2020), "y": y},
        "timestamps": {"x": 1.7e9 + np.arange(40) * 60.0, "y": y},
        "exact": {"x": np.arange(40), "y": 2.0 * np.arange(40)},
        "one_class": {"x": x, "z": y, "kind": ["a"] * 40},
        "two_classes": {"x": x, "z": np.full(40, 3.0), "kind": labels},
        "many_classes": {"x": np.arange(1000.0), "z": np.arange(1000) % 7, "kind": [f"c{n // 2}" for n in range(1000)]},
        "words": {"name": labels, "kind": labels},
    }
    return [Path(write_csv(folder / f"{name}.csv", **columns)) for name, columns in tables.items()]
