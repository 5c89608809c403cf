import itertools
import random

import pytest

from factkeep.client import paging


@pytest.mark.parametrize("seed", range(60))
def test_each_row_that_stays_comes_once_and_in_order_while_others_come_and_go(seed):
    chance = random.Random(seed)
    original = list(range(chance.choice([0, 1, 99, 100, 101, 199, 200, 450])))
    rows, fresh = list(original), itertools.count(1000)
    most = chance.choice([2, 7, 100])  # a page may be cut short for size
    deletes, adds = chance.choice([0, 0.5, 1]), chance.choice([0, 0.3])

    def fetch(offset, limit):
        return {"data": [{"id": row} for row in rows[offset : offset + min(limit, most)]], "total": len(rows)}

    given = []
    for row in paging.rows(fetch):
        given.append(row["id"])
        if chance.random() < deletes:
            rows.remove(row["id"])
        if chance.random() < adds:
            rows.insert(chance.choice([0, len(rows)]), next(fresh))
    assert [row for row in given if row < 1000] == original
    assert len(given) == len(set(given))
