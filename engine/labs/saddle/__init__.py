"""The saddle point."""

from engine.descent.runner import roster
from engine.labs.saddle.run import run
from engine.labs.saddle.settings import SaddleSettings
from engine.result import Example, Lab
from engine.text import N_

LAB = Lab(
    SaddleSettings,
    run,
    {
        "stuck": Example(N_("Stuck on the ridge"), {}),
        "noise": Example(N_("Noise frees them"), {"noise": True}),
        "near": Example(N_("0.001 off the ridge"), {"offset": 1e-3}),
        "hair": Example(N_("1e-16 off the ridge"), {"offset": 1e-16, "steps": 1000}),
        "along": Example(N_("Noise along the ridge"), {"noise": True, "direction": "ridge"}),
        "swarm": Example(
            N_("A swarm"), {"noise": True, "strength": 0.5, "steps": 150, "particles": 2000, "runners": roster("batch")}
        ),
        "monkey": Example(
            N_("A slow monkey saddle"),
            {
                "surface": "monkey",
                "noise": True,
                "start": (0.0, 0.0),
                "steps": 2000,
                "particles": 300,
                "runners": roster("batch"),
            },
        ),
        "newton": Example(
            N_("Newton seeks the saddle"), {"runners": roster("batch,newton:0.1"), "offset": 0.2, "steps": 120}
        ),
    },
)
