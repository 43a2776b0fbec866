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
