from hypothesis import given
from hypothesis import strategies as st

from factkeep.models import walk

DOCUMENTS = st.recursive(
    st.none() | st.integers() | st.text(max_size=2),
    lambda children: st.lists(children, max_size=3) | st.dictionaries(st.text(max_size=2), children, max_size=3),
)


def plainly(value, location=()):
    yield location, value
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else []
    for step, child in children:
        if isinstance(step, str):
            yield location, step
        yield from plainly(child, (*location, step))


@given(DOCUMENTS)
def test_the_walk_meets_every_key_and_value_at_its_location(document):
    assert [(tuple(location), value) for location, value in walk(document)] == list(plainly(document))
