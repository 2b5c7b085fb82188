import collections
import decimal
import fractions
import random

import msgspec
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tdkit.authoring import close
from tdkit.sandbox.codec import Opaque, build_extension, flatten, pack

decode = msgspec.msgpack.Decoder(ext_hook=build_extension).decode
keys = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.tuples(inner, inner),
    max_leaves=4,
)
values = st.recursive(
    keys, lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(keys, inner), max_leaves=12
)


def sent(value):
    return decode(pack(flatten(value)))


@settings(derandomize=True, database=None, deadline=None, max_examples=150)
@given(values)
def test_plain_data_arrives_exactly(value):
    assert repr(sent(value)) == repr(value)


@pytest.mark.parametrize(
    "value",
    [
        np.arange(6.0).reshape(2, 3).T,
        np.array(2),
        np.array([]),
        np.float32(0.5),
        np.float64(2),
        np.str_("up"),
        np.True_,
        np.uint64(2**64 - 1),
        {np.int64(1): {2}},
    ],
    ids=repr,
)
def test_numpy_values_keep_their_types(value):
    assert repr(sent(value)) == repr(value)


@pytest.mark.parametrize(
    ("value", "plain"),
    [
        (collections.defaultdict(list, a=[1]), {"a": [1]}),
        (collections.namedtuple("Pair", "mean error")(1, 2), (1, 2)),
        (collections.deque([1]), [1]),
        (fractions.Fraction(1, 4), 0.25),
        (decimal.Decimal("0.5"), 0.5),
        (type("Lying", (float,), {"__float__": lambda self: 9.0})(1.5), 1.5),
    ],
)
def test_other_kinds_arrive_as_plain_ones(value, plain):
    assert repr(sent(value)) == repr(plain)


def test_an_object_equal_to_everything_equals_nothing():
    arrived = sent(type("Anything", (), {"__eq__": lambda self, other: True})())
    assert isinstance(arrived, Opaque)
    assert not any(close(arrived, expected) for expected in (0, None, "", [], {}))


def test_a_generator_goes_on_where_it_left_off():
    rng = np.random.default_rng(3)
    rng.random(5)
    assert sent(rng).random() == rng.random()


@pytest.mark.parametrize("content", [["O", [1], bytes(8)], ["<f8", [10**9, 0], b""]])
def test_forged_arrays_are_refused(content):
    with pytest.raises(ValueError, match="not a plain array"):
        decode(msgspec.msgpack.encode(msgspec.msgpack.Ext(5, msgspec.msgpack.encode(content))))


@pytest.mark.parametrize("column", [[[], "float64"], [[1, 2], "U99999999"]])
def test_a_forged_table_is_refused(column):
    forged = ["pandas", "frame", [column], flatten(pd.RangeIndex(2)), ["a"]]
    with pytest.raises(ValueError, match="not a"):
        decode(pack(msgspec.msgpack.Ext(9, pack(forged))))


def test_close_never_raises_whatever_the_shape():
    shapes = [
        None,
        "a",
        1,
        10**400,
        2.5,
        [1],
        (1, [2]),
        {"a": 1},
        {1},
        np.ones(2),
        np.ones((2, 2)),
        np.array(1),
        np.array("a"),
    ]
    rng = random.Random(0)
    for _ in range(500):
        assert close(rng.choice(shapes), rng.choice(shapes)) in (True, False)


FRAME = pd.DataFrame(
    {
        "kind": pd.Categorical(["a", None, "b"], ordered=True),
        "name": ["x", None, "z"],
        "count": pd.array([1, None, 3], "Int64"),
        "when": pd.date_range("2027-01-01", periods=3, tz="Europe/Paris"),
        "bin": pd.cut([1, 5, 9], 2),
        "mixed": [[1], "a", 2.5],
        "value": np.float32([1, np.nan, 3]),
    }
)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME[:0],
        FRAME[::-2],
        FRAME.set_index("when"),
        FRAME.groupby(["kind", "name"])[["value"]].agg(["min", "max"]),
        pd.DataFrame([[1, 2]], pd.period_range("2027", periods=1, freq="M"), ["a", "a"]),
    ],
)
def test_a_table_arrives_as_a_real_one(frame):
    pd.testing.assert_frame_equal(sent(frame), frame, check_index_type=True)
    pd.testing.assert_series_equal(sent(frame.iloc[:, 0]), frame.iloc[:, 0])
    assert sent(frame.dtypes).astype(str).tolist()[-1] == str(frame.dtypes.iloc[-1])
