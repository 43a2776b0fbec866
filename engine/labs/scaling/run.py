"""Fits the scaler on the training rows and applies it to all."""

from collections.abc import Iterator

import numpy as np

from engine.arrays import span_of
from engine.data.sample import split
from engine.errors import InputError
from engine.labs.scaling.effects import Neighbourhood, Valley
from engine.labs.scaling.result import ScalingResult, Side
from engine.labs.scaling.settings import ScalingSettings
from engine.scaling import Scaler
from engine.text import _, rounded


def run(settings: ScalingSettings) -> Iterator[ScalingResult]:
    sample = settings.sample()
    count = len(sample.features)
    if count == 1 and sample.classes:
        raise InputError(_("Scaling needs two columns of numbers, and this table has one besides its classes."))
    # With one feature, the target is the second column.
    points = sample.x if count == 2 else np.column_stack([sample.x, sample.y])
    train_rows, test_rows = split(len(sample), settings.test_share, settings.seed)
    train, test = points[train_rows], points[test_rows]
    low, reach = points.min(axis=0), np.ptp(points, axis=0)
    spans = [span_of(column, 0.06) for column in points.T]
    outlier = None
    if settings.has_outlier:
        outlier = np.array(settings.outlier or [rounded(value, 4) for value in low + reach * [0.5, 3.5]])
        train = np.vstack([train, outlier])
        corners = np.array([low, low + reach * [2, 4], outlier])
        spans = [span_of(column) for column in corners.T]
    probe = np.array(settings.probe or [rounded(value, 4) for value in low + reach * [0.25, 0.3]])

    def side(scaler: Scaler, for_test: Scaler) -> Side:
        near = Neighbourhood.of(train, probe, min(settings.k, len(train)), scaler)
        return Side(scaler, scaler(train), for_test(test), Valley.of(scaler(train)[:, :count]), near)

    raw, scaler = Scaler.none(train), Scaler.named(settings.method, train)
    refits = "refit" not in settings.unused() and settings.refit
    yield ScalingResult(
        settings=settings,
        sample=sample,
        classes=sample.y[train_rows] if sample.classes else None,
        raw_spans=(spans[0], spans[1]),
        outlier=outlier,
        probe=probe,
        before=side(raw, raw),
        after=side(scaler, Scaler.named(settings.method, test) if refits else scaler),
        refits=refits,
    )
