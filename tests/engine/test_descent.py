import json
import math
import tracemalloc

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from sklearn.datasets import load_breast_cancer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

from engine.box import Box
from engine.descent.anatomy import next_step
from engine.descent.formula import FormulaError, read_formula
from engine.descent.formula_surface import FormulaSurface
from engine.descent.relief import Eye, render
from engine.descent.runner import KINDS, Runner, roster
from engine.descent.track import MOST_KEPT
from engine.errors import InputError
from engine.labs import load_lab
from engine.labs.race.surfaces import PRESETS
from engine.labs.saddle.surfaces import PRESETS as SADDLES
from tests.helpers import DATA, finish

ORACLE = json.loads((DATA / "pytorch_paths.json").read_text())
SQUARE = Box(-2, 2, -2, 2)
EVERY_FUNCTION = "sin(x)cos(y) + tan(x/3) + atan(xy) + sinh(x)/cosh(y) + tanh(y) + exp(-x^2) + log(3 + x) + sqrt(3 + y)"


@pytest.mark.parametrize("runner", ORACLE["paths"])
def test_optimizers_match_pytorch(runner):
    race = finish("race", formula=ORACLE["formula"], start=ORACLE["start"], runners=roster(runner), steps=300)
    (track,), every = race.tracks, ORACLE["every"]
    assert np.column_stack([track.x, track.y])[every::every] == approx(np.array(ORACLE["paths"][runner]), abs=1e-10)


def test_the_oracle_covers_every_optimizer():
    assert {KINDS[name.split(":")[0]].optimizer for name in ORACLE["paths"]} == {k.optimizer for k in KINDS.values()}


@pytest.mark.parametrize("kind", KINDS)
def test_a_swarm_without_noise_moves_as_one_runner(kind):
    result = finish("saddle", runners=roster(kind), particles=3, noise=True, flips=(0,), offset=0.2, steps=40)
    (track,) = result.tracks
    assert result.swarm.frame_at(40)[:, 2] == approx([track.x[-1], track.y[-1]], abs=1e-6)


def all_surfaces():
    surfaces = [finish("race", surface=name, steps=1).surface for name in (*PRESETS, "line-fit", "logistic-fit")]
    surfaces += [finish("race", surface=name, standardize=False).surface for name in ("line-fit", "logistic-fit")]
    surfaces += [finish("saddle", surface=name).surface for name in SADDLES]
    return surfaces + [FormulaSurface(text, SQUARE) for text in (EVERY_FUNCTION, "(3 + x)^y + abs(x - 5)^3/(y + 4)")]


@pytest.mark.parametrize("surface", all_surfaces())
def test_gradients_and_hessians_match_differences(surface):
    h, k = surface.box.width * 1e-6, surface.box.height * 1e-6

    def differences(function, x, y):
        across = np.subtract(function(x + h, y), function(x - h, y)) / (2 * h)
        return np.array([across, np.subtract(function(x, y + k), function(x, y - k)) / (2 * k)])

    for shares in np.random.default_rng(0).uniform(size=(10, 2)).tolist():
        x, y = surface.box.at(*shares)
        assert surface.gradient(x, y, surface.everything) == approx(differences(surface.loss, x, y), rel=1e-5, abs=1e-6)
        xx, xy, yy = surface.hessian(x, y)
        bends = differences(lambda a, b: surface.gradient(a, b, surface.everything), x, y)
        assert np.array([[xx, xy], [xy, yy]]) == approx(bends, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize("standardize", [True, False])
def test_the_logistic_surface_matches_scikit_learn(standardize):
    surface = finish("race", surface="logistic-fit", standardize=standardize).surface
    data = load_breast_cancer()
    x, y = data.data[:, :1], data.target == 0
    x = (x - x.mean()) / x.std() if standardize else x
    model = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-12).fit(x, y)
    assert surface.minimum == approx((model.coef_[0, 0], model.intercept_[0]), rel=1e-7)
    assert surface.floor == approx(log_loss(y, model.predict_proba(x)))
    across, up = np.broadcast_arrays(*surface.box.grid(5))
    assert surface.sketch(across, up) == approx(np.vectorize(surface.loss)(across, up), rel=1e-3)


def test_separable_classes_have_no_minimum(readouts):
    assert readouts("race --surface logistic-fit --data iris --positive setosa")["minimum"] is None


@pytest.mark.parametrize("size", [1, 7, 32, 489])
def test_every_pass_uses_each_row_once_and_may_end_short(size):
    surface, per_pass = finish("race").surface, math.ceil(490 / size)
    batches = [next(surface.rows_of(size, 3, update, 1))[0] for update in range(7 * per_pass, 9 * per_pass)]
    assert sorted(np.concatenate(batches[per_pass:])) == list(range(490))
    assert {len(rows) for rows in batches} == {size, 490 % size or size}
    assert not np.array_equal(np.concatenate(batches[:per_pass]), np.concatenate(batches[per_pass:]))


@pytest.mark.parametrize("surface", ["line-fit", "logistic-fit"])
def test_shuffled_mini_batches_match_a_plain_loop(surface):
    (track,) = finish("race", surface=surface, runners=roster("mini-batch:0.02"), batch_size=3, epochs=20).tracks
    fit, (w, b) = track.course.surface, track.course.start
    for update in range(track.course.total):
        rows = next(fit.rows_of(3, 666, update, 1))[0]
        line = w * fit.x[rows] + b
        errors = (line if surface == "line-fit" else 1 / (1 + np.exp(-line))) - fit.y[rows]
        w, b = w - 0.02 * np.mean(errors * fit.x[rows]), b - 0.02 * np.mean(errors)
    assert (track.x[-1], track.y[-1]) == approx((w, b), abs=1e-10)


@pytest.mark.parametrize(("kind", "limit"), [("batch", 2), ("momentum", 3.8), ("nesterov", 3.8 / 2.8)])
def test_the_stable_limit_is_sharp(readouts, kind, limit):
    found = readouts(f"race --surface bowl --steps 5000 --runners {kind}:{0.99 * limit},{kind}:{1.01 * limit}")
    assert (found[f"{kind}.state"], found[f"{kind}-2.state"]) == ("arrived", "diverged")


@pytest.mark.parametrize("seed", range(5))
def test_a_decaying_rate_lets_sgd_arrive(seed):
    found = finish("race", "decay", seed=seed).readouts()
    assert (found["sgd.state"], found["sgd-2.state"]) == ("jittering", "arrived")


def test_the_number_of_rows_decides_the_winner():
    leaders = [finish("race", "rows", rows=rows).readouts()["leader"] for rows in (5, 100, 20_000)]
    assert leaders == ["batch", "sgd", "mini-batch"]


def test_the_clock_can_count_updates(readouts):
    found = readouts("race --steps 50")
    assert [found[f"{name}.updates"] for name in ("batch", "sgd", "mini-batch")] == [50] * 3


@pytest.mark.parametrize("surface", PRESETS)
def test_no_optimizer_but_newton_fails_at_its_suggested_rate(surface):
    everyone = tuple(Runner(kind=kind) for kind in KINDS if kind not in ("sgd", "mini-batch", "newton"))
    for track in finish("race", surface=surface, runners=everyone).tracks:
        assert not track.stop
        assert track.loss[-1] < track.loss[0]


def test_tuning_applies_the_best_rate_of_the_sweep():
    tuned = finish("race", surface="rosenbrock", steps=200, tune=True)
    for track, sweep in zip(tuned.tracks, tuned.sweeps, strict=True):
        assert track.loss[-1] == approx(min(sweep.losses))
        for rate, loss in list(zip(sweep.rates, sweep.losses, strict=True))[::6]:
            (alone,) = finish("race", surface="rosenbrock", steps=200, runners=(track.course.runner,), rate=rate).tracks
            assert loss == (math.inf if alone.stop else approx(alone.loss[-1]))


def test_a_long_run_holds_bounded_memory():
    tracemalloc.start()
    (track,) = finish("race", "small-line", runners=roster("sgd"), epochs=10_000).tracks
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (track.updates[-1], len(track.x)) == (200_000, MOST_KEPT + 1)
    assert peak < 4e6
    assert track.state_after(int(track.updates[15_000])).point == (track.x[15_000], track.y[15_000])


@pytest.mark.parametrize("kind", KINDS)
def test_the_anatomy_is_the_step_on_the_trail(kind):
    (track,) = finish("race", runners=roster(f"{kind}:0.03"), steps=9).tracks
    step, fit = next_step(track, 5), track.course.surface
    assert (step.origin, step.target) == ((track.x[5], track.y[5]), (track.x[6], track.y[6]))
    errors = step.origin[0] * fit.x[step.rows] + step.origin[1] - fit.y[step.rows]
    assert step.gradient == approx((np.mean(errors * fit.x[step.rows]), np.mean(errors)))
    if kind in ("batch", "momentum", "nesterov"):
        assert np.add(step.downhill, step.momentum or 0) == approx(step.step)


@given(
    surface=st.sampled_from([*PRESETS, "line-fit", "logistic-fit"]),
    kind=st.sampled_from(list(KINDS)),
    decades=st.floats(-12, 35),
    start=st.tuples(st.floats(-1e6, 1e6), st.floats(-1e6, 1e6)),
)
def test_no_rate_or_start_leaves_a_trail_that_is_not_finite(surface, kind, decades, start):
    race = finish("race", surface=surface, runners=roster(kind), rate=min(10**decades, 1e35), start=start, steps=60)
    (track,) = race.tracks
    assert np.isfinite([track.x, track.y, track.loss]).all()
    assert "nan" not in race.takeaway(60).lower()


def test_a_runner_stops_where_the_formula_ends(report):
    found = report("race --formula log(x)+y^2 --runners batch:0.3 --start 1,1")
    assert found["readouts"]["batch.state"] == "undefined"
    assert found["readouts"]["batch.position"][0] > 0
    assert "undefined there" in found["notes"][0]


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("x^2 - y^2 + sin(3x)", lambda x, y: x**2 - y**2 + math.sin(3 * x)),
        ("-x**2 + 2^-y", lambda x, y: -(x**2) + 2**-y),
        ("2xy + 2(x + 1)(y - 1)", lambda x, y: 2 * x * y + 2 * (x + 1) * (y - 1)),
        ("x/2y - 1e-2x + 2e", lambda x, y: x / 2 * y - 0.01 * x + 2 * math.e),
        ("X² − 3×Y³ + ln(π)", lambda x, y: x**2 - 3 * y**3 + math.log(math.pi)),
        ("x^2^2 - y - 1 - 2", lambda x, y: x**4 - y - 3),
        ("xexp(y) + xsinh(y)", lambda x, y: x * math.exp(y) + x * math.sinh(y)),
    ],
)
def test_formulas_mean_what_they_look_like(text, meaning):
    assert FormulaSurface(text, SQUARE).loss(0.7, -1.3) == approx(meaning(0.7, -1.3))


@pytest.mark.parametrize(
    ("text", "culprit"),
    [
        ("x + z", "z"),
        ("sin x", "sin"),
        ("2(x + 1", "("),
        ("x ++ * y", "*"),
        ("x y)", ")"),
        ("x + 1/0", "/"),
        ("x + 9^9^9^9", "^"),
        ("x + 1e999", "1e999"),
        ("x.real", "."),
        ("__import__('os')", "__import__"),
        ("x + log(-1)", "log"),
    ],
)
def test_a_mistake_is_pointed_at(text, culprit):
    with pytest.raises(FormulaError) as caught:
        read_formula(text)
    assert text[caught.value.start :][: caught.value.length] == culprit


@pytest.mark.parametrize(
    "text", ["x+" * 200 + "y", "(" * 100 + "x" + ")" * 100, "tan(xy" * 35 + ")" * 35, "x^" * 38 + "y", ""]
)
def test_overlong_and_explosive_formulas_are_refused(text):
    with pytest.raises(InputError):
        read_formula(text)


@given(
    st.lists(st.sampled_from([*"xy()+-*/^.e 0129", "sin(", "log(", "sqrt(", "exp(", "abs(", "**", "²"]), max_size=14)
)
def test_any_text_gives_a_race_or_a_refusal(tokens):
    try:
        race = finish("race", formula="".join(tokens), steps=20)
    except InputError as error:
        assert str(error)
    else:
        assert all(np.isfinite(track.loss).all() for track in race.tracks)


@pytest.mark.parametrize("surface", SADDLES)
def test_exactly_on_the_ridge_nothing_leaves_it(surface):
    assert all((track.y == 0).all() for track in finish("saddle", surface=surface, steps=2000).tracks)


def test_only_noise_across_the_ridge_frees_the_swarm(readouts):
    shares = [
        readouts(f"saddle --particles 500 --start 0,0 {flags}")["escaped_share"]
        for flags in ("--noise off", "--noise on", "--noise --direction ridge")
    ]
    assert shares == [0, 1, 0]


def test_a_monkey_saddle_holds_as_many_as_a_plain_simulation_does(readouts):
    rng = np.random.default_rng(0)
    x, y = np.zeros((2, 20_000))
    for _step in range(300):
        dx, dy = [x * x - y * y, -2 * x * y] + 0.1 * rng.normal(size=(2, len(x)))
        x, y = x - 0.05 * dx, y - 0.05 * dy
        x, y = np.compress((x > -0.5) & (np.abs(y) < 0.5), [x, y], axis=1)
    share = readouts("saddle --particles 10000 --start 0,0 --noise --surface monkey")["escaped_share"]
    assert share == approx(1 - len(x) / 20_000, abs=0.02)
    assert share < 0.5


def test_noise_counts_from_the_step_at_which_it_is_switched():
    lab = load_lab("saddle")
    quiet = lab.settings()
    flipped = quiet.replace(**quiet.edit_at(100, {"noise": True}))
    track = lab.finish(flipped).tracks[0]
    assert (track.y[:101] == 0).all()
    assert track.y[101] != 0
    assert [flipped.shown_at(at)["noise"] for at in (99, 100)] == [False, True]
    assert flipped.replace(**flipped.edit_at(100, {"noise": False})) == quiet
    saved = type(quiet).model_validate_json(flipped.model_dump_json())
    assert np.array_equal(lab.finish(saved).tracks[0].y, track.y)


@pytest.mark.parametrize(
    ("flags", "verdict", "eigenvalues"),
    [
        ("--surface simple", "saddle", [2, -2]),
        ("--surface monkey", "degenerate", [0, 0]),
        ("--formula 3(x-1)y", "saddle", [3, -3]),
        ("--formula y^2-x^4", "degenerate", [2, 0]),
    ],
)
def test_the_hessian_s_verdict(readouts, flags, verdict, eigenvalues):
    found = readouts(f"saddle {flags}")
    assert (found["verdict"], found["eigenvalues"]) == (verdict, approx(eigenvalues))


def test_a_bowl_has_no_saddle(refusal):
    assert "no saddle point" in refusal("saddle --formula x^2+y^2")


def test_a_hill_hides_what_lies_behind_it():
    across, up = Box(0, 1, 0, 1).grid(100)
    hill = np.exp(-40 * ((across - 0.5) ** 2 + (up - 0.5) ** 2)).astype(np.float32)
    places = np.full(3, 0.5), np.array([0.2, 0.5, 0.8])
    seen = [render(hill, Eye(turn, 20, 1), 200, 200, 200).project(*places)[2].tolist() for turn in (0, 180, 90)]
    assert seen == [[True, True, False], [False, True, True], [True, True, True]]
    relief = render(hill, Eye(30, 50, 1), 400, 300, 300)
    assert relief.ground_at(*relief.project(0.3, 0.2)[:2]) == approx((0.3, 0.2), abs=0.01)


def test_particles_that_fall_for_ever_stay_drawable():
    frames = np.array(finish("saddle", surface="simple", noise=True, particles=50, steps=2000).swarm.frames)
    assert 100 < np.nanmax(np.abs(frames)) < 1e6


def test_those_that_arrive_are_ranked_by_when_they_did():
    result = finish("race", surface="bowl", condition=1, start=(4.0, 0.0), runners=roster("batch:0.2,batch:0.5"))
    # The distance shrinks by 1 - rate at each step, and counts as there below a hundredth of the view's 10.
    expected = [next(step for step in range(99) if 4 * (1 - rate) ** step < 0.1) for rate in (0.5, 0.2)]
    assert [standing.arrival for standing in result.standings(150)] == expected


def test_the_standings_name_a_schedule_and_show_the_rate_that_it_has_reached():
    decayed = next(one for one in finish("race", "decay").standings(15) if one.track.course.schedule == "1/t")
    assert (decayed.track.course.badge.title, decayed.rate) == ("SGD, 1/t", approx(0.05 / 100, rel=1e-3))


@given(st.tuples(st.floats(0, 4), st.floats(0, 2)), st.tuples(st.floats(5, 1e6), st.floats(-1e6, 1e6)))
def test_a_trail_leaves_the_view_on_its_edge_and_on_its_line(inside, outside):
    x, y = Box(0, 4, 0, 2).crossing(inside, outside)
    assert min(abs(x - 4), abs(y), abs(y - 2)) < 1e-9
    assert y == approx(np.interp(x, *zip(inside, outside, strict=True)), abs=1e-6)
