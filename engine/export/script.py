"""“Show the code”: a script that reproduces a view's numbers with numpy and scikit-learn alone.

Each lab's `script` module writes the body. The user's names enter only through `repr`.
"""

import importlib
import re
import textwrap
from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Floats
from engine.data.sample import Sample
from engine.errors import checkpoint
from engine.labs import TITLES
from engine.models import Model, logistic_iterations
from engine.result import Result

_LIBRARIES = {
    "numpy.polynomial": "Legendre Polynomial",
    "numpy.polynomial.legendre": "legvander",
    "sklearn": "metrics model_selection",
    "sklearn.base": "BaseEstimator RegressorMixin",
    "sklearn.feature_selection": "SelectKBest f_classif f_regression",
    "sklearn.linear_model": "ElasticNet LassoLars LinearRegression LogisticRegression Ridge",
    "sklearn.neighbors": "KNeighborsClassifier KNeighborsRegressor",
    "sklearn.pipeline": "make_pipeline",
    "sklearn.preprocessing": "FunctionTransformer MinMaxScaler RobustScaler StandardScaler",
    "sklearn.svm": "SVC",
    "sklearn.tree": "DecisionTreeClassifier DecisionTreeRegressor",
}
# Each goes into the scripts that name it.
_HELPERS = {
    "LeastSquares": '''
class LeastSquares(RegressorMixin, BaseEstimator):
    """On the powers of each column. Legendre polynomials give the same fit, and keep its digits."""

    def __init__(self, degree):
        self.degree = degree

    def design(self, X):
        return legvander((X - self.middle_) / self.reach_, self.degree)[:, :, 1:].reshape(len(X), -1)

    def fit(self, X, y):
        self.middle_ = (X.max(axis=0) + X.min(axis=0)) / 2
        self.reach_ = np.where(np.ptp(X, axis=0) > 0, np.ptp(X, axis=0) / 2, 1)
        design = self.design(X)
        mean, spread = design.mean(axis=0), np.where(np.ptp(design, axis=0) > 0, design.std(axis=0), np.inf)
        self.weights_ = np.linalg.lstsq((design - mean) / spread, y - y.mean(), rcond=1e-13)[0] / spread
        self.level_ = y.mean() - mean @ self.weights_
        return self

    def predict(self, X):
        return self.level_ + self.design(X) @ self.weights_
''',
    "powers": """
def powers(X, degree):
    return (X[:, :, None] ** np.arange(1, degree + 1)).reshape(len(X), -1)
""",
    "stream": '''
def stream(purpose):
    """Random numbers of their own for each purpose."""
    return np.random.default_rng([SEED, zlib.crc32(purpose.encode())])
''',
    "show": """
def show(name, value):
    print(name, np.asarray(value).tolist())
""",
}


@dataclass
class Script:
    # The lines of `main`, which is given X and y if there is a sample.
    body: list[str] = field(default_factory=list)
    sample: Sample | None = None
    definitions: list[str] = field(default_factory=list)
    # Further columns for `main`, by the name of their argument.
    extras: dict[str, Floats] = field(default_factory=dict)

    def add(self, lines: str) -> None:
        self.body.append(textwrap.dedent(lines).strip("\n").rstrip())

    def split(self, share: float, rows: str = "len(y)") -> None:
        self.add(
            f"train, test = model_selection.train_test_split(np.arange({rows}), test_size={share}, random_state=SEED)"
            if share
            else f"train = test = np.arange({rows})  # No rows are held out."
        )


def pipeline(model: Model, sample: Sample, mix: float = 0.5, first: str = "", knob: str = "") -> str:
    """The source of an unfitted estimator. The setting named by `knob` is left as the variable `value`."""
    values = {name: "value" if name == knob else repr(value) for name, value in vars(model).items()}
    task = "Classifier" if sample.classes else "Regressor"
    iterations = logistic_iterations(len(sample), len(sample.features), 2)
    last = {
        "polynomial": "LeastSquares({degree})",
        "ridge": 'Ridge(alpha={alpha}, solver="svd")',
        "lasso": "LassoLars(alpha={alpha}, max_iter=10_000, eps=1e-16)",
        "elastic-net": f"ElasticNet(alpha={{alpha}}, l1_ratio={mix}, precompute=True, tol=1e-12, max_iter=10**6)",
        "knn": f"KNeighbors{task}({{k}})",
        "tree": f"DecisionTree{task}(max_depth={{depth}}, random_state=0)",
        "logistic": f"LogisticRegression(C={{c}}, max_iter={iterations})",
        "svm": "SVC(C={c})",
    }["polynomial" if model.degree == 0 and model.name in ("ridge", "lasso") else model.name].format(**values)
    steps = [first] if first else []
    if last == "LeastSquares(1)":
        steps, last = [*steps, "StandardScaler()"], "LinearRegression()"
    elif not last.startswith("LeastSquares"):
        if model.degree > 1 and model.name in ("ridge", "lasso", "elastic-net"):
            steps.append(f"FunctionTransformer(lambda X: powers(X, {model.degree}))")
        steps += ["StandardScaler()"] * model.standardize
    return f"make_pipeline({', '.join([*steps, last])})"


def write_script(lab: str, result: Result, most_rows: int | None = None) -> str:
    """`most_rows` cuts the data short, for reading on screen."""
    script: Script = importlib.import_module(f"engine.labs.{lab.replace('-', '_')}.script").write(result)
    arguments = ["X", "y", *script.extras] if script.sample else []
    main = f"def main({', '.join(arguments)}):\n" + textwrap.indent("\n".join(script.body), "    ")
    parts = [main, *script.definitions]
    parts += [helper for name, helper in _HELPERS.items() if f"{name}(" in "".join(parts)]
    code = "\n\n\n".join(part.strip("\n") for part in parts)
    constants = [f"SEED = {result.settings.seed}"] if "SEED" in code else []
    if sample := script.sample:
        constants += [f"FEATURES = {list(sample.features)!r}", f"TARGET = {sample.target!r}"]
        constants += [f"CLASSES = {list(sample.classes)!r}  # y holds their places."] if sample.classes else []
    head = [f'"""{TITLES[lab]}: the numbers of a fitlens view, with numpy and scikit-learn alone."""', *_imports(code)]
    return "\n\n".join([*head, "\n".join(constants)]).rstrip() + f"\n\n\n{code}\n\n\n{_start(script, most_rows)}\n"


def _imports(code: str) -> list[str]:
    words = set(re.findall(r"\w+(?=[(.,)])", code))
    standard = [f"import {name}" for name in ("itertools", "zlib") if name in words]
    others = ["import numpy as np"]
    for library, names in _LIBRARIES.items():
        if used := [name for name in names.split() if name in words]:
            others.append(f"from {library} import {', '.join(used)}")
    return ["\n".join(group) for group in (standard, others) if group]


def _start(script: Script, most_rows: int | None) -> str:
    if not (sample := script.sample):
        return "main()"
    columns, count = [sample.x, sample.y, *script.extras.values()], len(sample.features)
    shown = min(len(sample), most_rows or len(sample))
    lines = []
    for first in range(0, shown, 1000):
        checkpoint(first / shown)
        rows = np.column_stack([column[first : min(first + 1000, shown)] for column in columns]).tolist()
        lines += [" ".join(repr(value).removesuffix(".0") for value in row) for row in rows]
    lines += [f"... {len(sample) - shown} more rows"] if shown < len(sample) else []
    arguments = [f"table[:, :{count}]", *(f"table[:, {place}]" for place in range(count, count + len(columns) - 1))]
    about = ", then ".join(
        ["# The rows in use: the features", "the target", *(f"the {name}" for name in script.extras)]
    )
    call = f"table = np.loadtxt(DATA.splitlines(), ndmin=2)\nmain({', '.join(arguments)})"
    return "\n".join([about + ".", 'DATA = """\\', *lines, '"""', call])
