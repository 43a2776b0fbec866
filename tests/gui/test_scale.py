from hypothesis import example, given
from hypothesis import strategies as st

from gui.plots.scale import Scale

near_one = st.sampled_from([0.9985, 0.9995, 1, 1.0005, 1.0015, 3])


@example(0, 1.0005, 2, 1, 2)
@given(st.integers(-30, 30), near_one, st.integers(2, 40), near_one, st.integers(2, 12))
def test_a_log_axis_has_few_enough_ticks_wherever_it_ends(power, below, decades, above, most):
    low, high = below * 10.0**power, above * 10.0 ** (power + decades)
    values = [value for value, _text in Scale((low, high), kind="log").ticks(most)]
    assert 0 < len(values) <= most
    assert all(0.998 * low < value < 1.002 * high for value in values)


@example(12.0, 27.0, "log", 2)
@example(5.0, 9.6, "linear", 2)
@given(st.floats(1e-3, 1e3), st.floats(1.01, 1e4), st.sampled_from(["linear", "log"]), st.integers(2, 8))
def test_an_axis_has_the_two_ticks_that_its_scale_can_be_read_from(low, ratio, kind, most):
    assert len({text for _value, text in Scale((low, low * ratio), kind=kind).ticks(most)}) >= 2
