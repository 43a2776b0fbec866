"""What can be set at the saddle."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Annotated, Any, ClassVar

import numpy as np

from engine.arrays import Real
from engine.controls import Choice, Number, Numbers, Toggle
from engine.descent.settings import CAMERA, FORMULA, STEPS, DescentSettings
from engine.labs.saddle.surfaces import PRESETS, Saddle, find_saddle, preset_saddle
from engine.text import N_


class SaddleSettings(DescentSettings):
    sections: ClassVar[Mapping[str, tuple[str, ...]]] = {
        N_("Noise"): ("noise", "strength"),
        N_("Surface"): ("surface", "formula", "view", "offset"),
        N_("Runners"): ("runners", "rate", "particles"),
    }
    resets: ClassVar[Mapping[str, tuple[str, ...]]] = {
        "surface": ("start", "rate"),
        "formula": ("start", "rate"),
        "view": ("start",),
    }

    surface: Annotated[
        str,
        Choice(
            N_("Surface"),
            N_("The shape of the saddle."),
            {name: title for name, (title, _text) in PRESETS.items()} | {"formula": N_("Your own formula")},
        ),
    ] = "two-minima"
    camera: Annotated[tuple[float, ...], CAMERA] = (-55.0, 44.0, 0.92)
    formula: Annotated[str, FORMULA] = "x^2 - y^2 + sin(3x)"
    noise: Annotated[
        bool,
        Toggle(
            N_("Gradient noise"),
            N_("Add a random push to every gradient. During playback it counts from that step on."),
            prominent=True,
        ),
    ] = False
    strength: Annotated[
        float,
        Number(N_("Strength"), N_("The standard deviation of the noise."), 1e-12, 10, log=True, slider=(1e-4, 1)),
    ] = 0.1
    direction: Annotated[
        str,
        Choice(
            N_("Noise direction"),
            N_("Noise along the ridge never pushes a runner off it."),
            {"all": N_("All directions"), "ridge": N_("Only along the ridge")},
        ),
    ] = "all"
    flips: Annotated[
        tuple[float, ...], Numbers(N_("Noise flips after steps"), N_("Where the noise is switched over."), None)
    ] = ()
    offset: Annotated[
        float | None,
        Number(
            N_("Offset from the ridge"),
            N_("How far beside the ridge the runners start. The left end is exactly on it."),
            0,
            1000,
            log=True,
            slider=(1e-16, 1),
        ),
    ] = None
    steps: Annotated[int, replace(STEPS, high=100_000)] = 300
    particles: Annotated[
        int,
        Number(
            N_("Swarm"),
            N_("Copies of the first runner, each with noise of its own."),
            1,
            10_000,
            log=True,
            whole=True,
        ),
    ] = 1

    def implied_by(self, changes: Mapping[str, Any]) -> dict[str, Any]:
        """A start that is given whole replaces the offset, and noise that is given whole replaces the flips."""
        implied = super().implied_by(changes)
        if "start" in changes:
            implied["offset"] = None
        if "noise" in changes:
            implied["flips"] = ()
        return implied

    def is_noisy_at(self, updates: Real) -> Real:
        """Whether the update that follows this many others has noise."""
        return (np.searchsorted(sorted(self.flips), updates, "right") + self.noise) % 2 == 1

    def shown_at(self, at: float) -> dict[str, Any]:
        return {"noise": bool(self.is_noisy_at(min(at, self.steps - 1)))}

    def edit_at(self, at: float, changes: Mapping[str, Any]) -> Mapping[str, Any]:
        if "noise" not in changes or not 1 <= at < self.steps:
            return changes
        step = float(int(at))
        earlier = tuple(flip for flip in self.flips if flip < step)
        return {"flips": earlier if self.is_noisy_at(step - 1) == changes["noise"] else (*earlier, step)}

    def saddle(self) -> Saddle:
        return find_saddle(self.own_surface()) if self.surface == "formula" else preset_saddle(self.surface)
