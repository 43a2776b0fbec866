"""Writes tests/data/pytorch_paths.json: 300 steps of each optimizer, by PyTorch in double precision.

uv run --with torch scripts/optimizer_oracle.py
"""

import json
from pathlib import Path

import torch
from torch import optim

STEPS, EVERY = 300, 10
START = (-1.2, 1.4)
FORMULA = "(1 - x)^2 + 2(y - x^2)^2 + sin(x y)/4"


def loss(point):
    x, y = point
    return (1 - x) ** 2 + 2 * (y - x**2) ** 2 + torch.sin(x * y) / 4


def uncorrected_adam(parameters):
    """PyTorch has no switch, but after very many steps the correction is exactly 1."""
    adam = optim.Adam(parameters, 0.004)
    zeros = [torch.zeros_like(parameters[0]) for _moment in range(2)]
    adam.state[parameters[0]] = {"step": torch.tensor(1e9), "exp_avg": zeros[0], "exp_avg_sq": zeros[1]}
    return adam


def on_cosine(parameters):
    sgd = optim.SGD(parameters, 0.02)
    return sgd, optim.lr_scheduler.CosineAnnealingLR(sgd, STEPS)


def in_steps(parameters):
    sgd = optim.SGD(parameters, 0.02)
    return sgd, optim.lr_scheduler.StepLR(sgd, STEPS // 3, 0.1)


RUNNERS = {
    "batch:0.02": lambda p: optim.SGD(p, 0.02),
    "momentum:0.004": lambda p: optim.SGD(p, 0.004, momentum=0.9),
    "nesterov:0.004:beta=0.8": lambda p: optim.SGD(p, 0.004, momentum=0.8, nesterov=True),
    "adagrad:0.2": lambda p: optim.Adagrad(p, 0.2),
    "rmsprop:0.001": lambda p: optim.RMSprop(p, 0.001, alpha=0.9),
    "adadelta:0.2": lambda p: optim.Adadelta(p, 0.2),
    "adam:0.02": lambda p: optim.Adam(p, 0.02),
    "adam:0.004:bias-correction=off": uncorrected_adam,
    "adamw:0.02:weight-decay=0.1:rho=0.99": lambda p: optim.AdamW(p, 0.02, betas=(0.9, 0.99), weight_decay=0.1),
    "newton:0.03": lambda p: optim.SGD(p, 0.03),
    "batch:0.02:schedule=cosine": on_cosine,
    "batch:0.02:schedule=step": in_steps,
}


def path(name):
    point = torch.tensor(START, requires_grad=True)
    made = RUNNERS[name]([point])
    optimizer, schedule = made if isinstance(made, tuple) else (made, None)
    points = []
    for _step in range(STEPS):
        optimizer.zero_grad()
        loss(point).backward()
        if name.startswith("newton"):
            point.grad = torch.linalg.solve(torch.autograd.functional.hessian(loss, point.detach()), point.grad)
        optimizer.step()
        if schedule:
            schedule.step()
        points.append(point.tolist())
    return points[EVERY - 1 :: EVERY]


if __name__ == "__main__":
    torch.set_default_dtype(torch.float64)
    about = {"origin": f"PyTorch {torch.__version__}", "formula": FORMULA, "start": START, "every": EVERY}
    target = Path(__file__).parent.parent / "tests" / "data" / "pytorch_paths.json"
    target.write_text(json.dumps(about | {"paths": {name: path(name) for name in RUNNERS}}) + "\n")
