"""The optimizer race."""

from engine.descent.runner import roster
from engine.labs.race.run import run
from engine.labs.race.settings import RaceSettings
from engine.result import Example, Lab
from engine.text import N_

_ALL = roster("batch,momentum,nesterov,adagrad,rmsprop,adadelta,adam,adamw,newton")

LAB = Lab(
    RaceSettings,
    run,
    {
        "batches": Example(N_("Batch, SGD and mini-batch"), {}),
        "five": Example(N_("Add momentum and Adam"), {"runners": roster("batch,sgd,mini-batch,momentum,adam")}),
        "diverge": Example(
            N_("The textbook rate diverges"),
            {"standardize": False, "rate": 0.01, "runners": roster("batch"), "start": (0.0, 0.0), "epochs": 30},
        ),
        "zigzag": Example(
            N_("Either side of the limit"),
            {"surface": "bowl", "start": (-4.2, 1.0), "runners": roster("batch:1.9,batch:2.1"), "steps": 40},
        ),
        "valley": Example(
            N_("Raw x: a narrow valley"),
            {"standardize": False, "runners": roster("batch:0.008,momentum:0.004:batch-size=490"), "epochs": 600},
        ),
        "rates": Example(
            N_("Three rates compared"), {"runners": roster("batch:0.05,batch:0.5,batch:1.8"), "epochs": 30}
        ),
        "decay": Example(N_("Decay settles SGD"), {"runners": roster("sgd,sgd:schedule=1/t"), "epochs": 15}),
        "rows": Example(
            N_("Rows decide the winner"),
            {
                "data": "line",
                "rows": 100,
                "epochs": 5,
                "runners": roster("batch:0.3,sgd:0.02,mini-batch:0.05"),
            },
        ),
        "small-line": Example(
            N_("Twenty rows, no shuffling"),
            {
                "data": "zigzag",
                "standardize": False,
                "shuffle": False,
                "rate": 0.01,
                "start": (0.0, 0.0),
                "batch_size": 2,
                "epochs": 100,
            },
        ),
        "logistic": Example(N_("A logistic fit"), {"surface": "logistic-fit"}),
        "rosenbrock": Example(N_("Rosenbrock’s banana"), {"surface": "rosenbrock"}),
        "false-minimum": Example(N_("A false minimum"), {"surface": "double-well"}),
        "plateau": Example(N_("Crossing a plateau"), {"surface": "plateau"}),
        "everyone": Example(N_("Nine optimizers"), {"surface": "bowl", "runners": _ALL}),
        "formula": Example(N_("A surface of your own"), {"surface": "formula"}),
    },
)
