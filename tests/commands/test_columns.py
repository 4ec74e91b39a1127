import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from coxtui.document import columns, numbers

NUMBERS = st.lists(st.floats(-30, 30) | st.floats(-2e4, 2e4) | st.floats(-1e13, 1e13), max_size=40)


@given(NUMBERS)
def test_a_column_is_written_as_its_numbers_are(values):
    values = np.append(values, [0, -1e-9, 1e4, 999_999.7, -9.2, 11.5, np.log(0.001), *np.linspace(-25, 25, 333)])
    assert columns.fixed(values) == list(map(numbers.fixed, values))
    assert columns.from_log(values) == list(map(numbers.from_log, values))
    assert columns.plain(values, numbers.plain) == list(map(numbers.plain, values))
