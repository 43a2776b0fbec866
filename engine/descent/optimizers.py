"""Update rules. An instance moves one coordinate: a float for a runner, an array for a swarm.

Squares are written `g * g` because `g**2` raises on overflow where the product gives infinity.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar

from engine.arrays import Real

if TYPE_CHECKING:
    from engine.descent.surface import Surface

Slope = Callable[[Real, Real, Any], tuple[Real, Real]]


@dataclass
class Descent:
    """Plain gradient descent (Cauchy, 1847)."""

    # The formula in LaTeX, a line for each attribute that the step updates, and the line that moves θ.
    working: ClassVar[dict[str, str]] = {}
    rule: ClassVar[str] = r"\theta \leftarrow \theta - \eta\, g"

    def step(self, theta: Real, g: Real, rate: float) -> Real:
        return theta - rate * g

    def slope_on(self, surface: "Surface") -> Slope:
        """What `step` is given as g."""
        return surface.gradient

    def stability(self) -> float | None:
        """Its stable limit as a multiple of 2 over the largest curvature, where that is what sets it."""
        return 1.0

    def suggested_rate(self, plain_rate: float, stride: float) -> float:
        """A fair rate, given one that suits plain descent and a step length that suits the view."""
        return plain_rate


@dataclass
class Momentum(Descent):
    """The heavy ball (Polyak, 1964)."""

    working: ClassVar[dict[str, str]] = {"v": r"v \leftarrow \beta\, v + g"}
    rule = r"\theta \leftarrow \theta - \eta\, v"
    beta: float = 0.9
    v: Real = 0.0

    def step(self, theta: Real, g: Real, rate: float) -> Real:
        self.v = self.beta * self.v + g
        return theta - rate * self.v

    def stability(self) -> float:
        return 1 + self.beta

    def suggested_rate(self, plain_rate: float, stride: float) -> float:
        return plain_rate / 3


@dataclass
class Nesterov(Momentum):
    """Nesterov's momentum (1983), in the form that follows the look-ahead point."""

    rule = r"\theta \leftarrow \theta - \eta\, (g + \beta\, v)"

    def step(self, theta: Real, g: Real, rate: float) -> Real:
        self.v = self.beta * self.v + g
        return theta - rate * (g + self.beta * self.v)

    def stability(self) -> float:
        return (1 + self.beta) / (1 + 2 * self.beta)


@dataclass
class Adaptive(Descent):
    """Divides by the size of past gradients, so that its rate is a length rather than a factor."""

    strides: ClassVar[float] = 1.0
    s: Real = 0.0

    def stability(self) -> None:
        return None

    def suggested_rate(self, plain_rate: float, stride: float) -> float:
        return self.strides * stride


@dataclass
class AdaGrad(Adaptive):
    """Duchi, Hazan and Singer, 2011."""

    working: ClassVar[dict[str, str]] = {"s": r"s \leftarrow s + g^2"}
    rule = r"\theta \leftarrow \theta - \eta\, g / (\sqrt{s} + \varepsilon)"
    strides = 8.0

    def step(self, theta: Real, g: Real, rate: float) -> Real:
        self.s = self.s + g * g
        return theta - rate * g / (self.s**0.5 + 1e-10)


@dataclass
class RMSProp(Adaptive):
    """Tieleman and Hinton, 2012."""

    working: ClassVar[dict[str, str]] = {"s": r"s \leftarrow \rho\, s + (1 - \rho)\, g^2"}
    rule = AdaGrad.rule
    strides = 0.4
    rho: float = 0.9

    def step(self, theta: Real, g: Real, rate: float) -> Real:
        self.s = self.rho * self.s + (1 - self.rho) * g * g
        return theta - rate * g / (self.s**0.5 + 1e-8)


@dataclass
class AdaDelta(Adaptive):
    """Zeiler, 2012. The paper has no rate, which is a rate of 1 here."""

    working: ClassVar[dict[str, str]] = {
        "s": RMSProp.working["s"],
        "d": r"d = g \sqrt{(u + \varepsilon) / (s + \varepsilon)}",
        "u": r"u \leftarrow \rho\, u + (1 - \rho)\, d^2",
    }
    rule = r"\theta \leftarrow \theta - \eta\, d"
    strides = 100.0
    rho: float = 0.9
    d: Real = 0.0
    u: Real = 0.0

    def step(self, theta: Real, g: Real, rate: float) -> Real:
        self.s = self.rho * self.s + (1 - self.rho) * g * g
        self.d = g * ((self.u + 1e-6) / (self.s + 1e-6)) ** 0.5
        self.u = self.rho * self.u + (1 - self.rho) * self.d * self.d
        return theta - rate * self.d


@dataclass
class Adam(Adaptive):
    """Kingma and Ba, 2015."""

    working: ClassVar[dict[str, str]] = {
        "v": r"v \leftarrow \beta\, v + (1 - \beta)\, g",
        "s": RMSProp.working["s"],
        "v_hat": r"\hat{v} = v / (1 - \beta^t)",
        "s_hat": r"\hat{s} = s / (1 - \rho^t)",
    }
    rule = r"\theta \leftarrow \theta - \eta\, \hat{v} / (\sqrt{\hat{s}} + \varepsilon)"
    beta: float = 0.9
    rho: float = 0.999
    bias_correction: bool = True
    v: Real = 0.0
    v_hat: Real = 0.0
    s_hat: Real = 0.0
    t: int = 0

    def step(self, theta: Real, g: Real, rate: float) -> Real:
        self.t += 1
        self.v_hat = self.v = self.beta * self.v + (1 - self.beta) * g
        self.s_hat = self.s = self.rho * self.s + (1 - self.rho) * g * g
        if self.bias_correction:
            self.v_hat = self.v / (1 - self.beta**self.t)
            self.s_hat = self.s / (1 - self.rho**self.t)
        return theta - rate * self.v_hat / (self.s_hat**0.5 + 1e-8)


@dataclass
class AdamW(Adam):
    """Adam with decoupled weight decay (Loshchilov and Hutter, 2019)."""

    rule = r"\theta \leftarrow (1 - \eta \lambda)\, \theta - \eta\, \hat{v} / (\sqrt{\hat{s}} + \varepsilon)"
    weight_decay: float = 0.01

    def step(self, theta: Real, g: Real, rate: float) -> Real:
        return super().step((1 - rate * self.weight_decay) * theta, g, rate)


@dataclass
class Newton(Descent):
    """Jumps to the flat point of the local quadratic, which may be a saddle or a maximum."""

    working: ClassVar[dict[str, str]] = {"d": r"d = H^{-1} g"}
    rule = r"\theta \leftarrow \theta - \eta\, d"
    d: Real = 0.0

    def step(self, theta: Real, g: Real, rate: float) -> Real:
        self.d = g
        return theta - rate * self.d

    def slope_on(self, surface: "Surface") -> Slope:
        return surface.newton_step

    def stability(self) -> None:
        return None

    def suggested_rate(self, plain_rate: float, stride: float) -> float:
        return 1.0
