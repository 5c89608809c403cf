"""One pair for each thing that the rule knows about language."""

import pytest

from factkeep.guard import compare, verdict


def pairs(text):
    return [tuple(line.strip().split(" | ")) for line in text.strip().splitlines()]


SAME = pairs("""
    Ana's van can’t tow. | ana's van cannot tow
    The fee is $5,000 a month. | The fee is five thousand dollars per month.
    The fee is 15 pounds. | The fee is £15.00.
    The dog weighs 15 pounds. | The dog weighs 15 lb.
    The walk takes 90 minutes. | The walk takes 1.5 hours.
    Tea is at 3pm. | Tea is at 15:00.
    Tea is at half past three in the afternoon. | Tea is at 3:30 p.m.
    The fair is on 2027-03-14. | The fair is on the 14th of March, 2027.
    The fair is on 14/03/2027. | The fair is on Mar. 14, 2027.
    Ana swims every Monday. | On Mondays Ana swims.
    Ana bought a large sofa. | Ana purchased a big couch.
    Ana signed the lease on Friday. | The lease was signed by Ana on Friday.
    Ana is the owner of the mill. | The mill's owner is Ana.
    Ana owes Ben $5. | Ana owes $5 to Ben.
    Ana grows leeks, kale and beans. | Ana grows beans, leeks and kale.
    If it snows, shut the gate. | Shut the gate if it snows.
    Ana has no car. | Ana doesn't have a car.
    Ana lives in Porto. | Ana still lives in Porto.
    Die Miete beträgt 1.200 Euro. | Die Miete beträgt 1200 €.
    钥匙在抽屉里。 | 钥匙在抽屉里
""")
CHANGED = pairs("""
    Ana eats fish. | Ana no longer eats fish.
    Ana smokes. | Ana quit smoking.
    The bill has not been paid. | The bill has been paid.
    The gate is locked. | The gate is unlocked.
    The claim is pending. | The claim has been approved.
    Ana prefers tea to coffee. | Ana prefers coffee to tea.
    Ana has one cat. | Ana has two cats.
    The limit is 2 MB. | The limit is 2 GB.
    Orders over $50 ship free. | Orders over $75 ship free.
    The exam is on Monday. | The exam was moved to Friday.
    The lease ends in 2027. | The lease ends in 2028.
    The server runs Python 3.1. | The server runs Python 3.10.
    The locker code is 007. | The locker code is 7.
    The wifi password is Heron. | The wifi password is heron.
    Ana lives in Porto. | Ana moved to Lyon.
    Ana's dentist is Dr. Wu. | Ana's dentist is Dr. Ruiz.
    Ana is the team lead. | Ben is now the team lead.
    The key is under the mat. | The key is in the drawer.
    Léa mange du pain. | Léa ne mange plus de pain.
""")
DISTINCT = pairs("""
    Bus 14 stops here. | Bus 15 stops here.
    Ana takes bus 14. | Ana takes bus 15.
    Ana speaks Polish. | Ana speaks Czech.
    Ana's friend is Ben. | Ana's friend is Cy.
    Ana's former dentist is Dr. Wu. | Ana's former dentist is Dr. Ruiz.
    Ana paid $20 for fuel. | Ana paid $30 for fuel.
    Ana has a $20 voucher. | Ana has a $30 voucher.
    Ana needs 10 mm bolts. | Ana needs 12 mm bolts.
    Ana takes a pill at 8 am. | Ana takes a pill at 8 pm.
    The shop closes at 6 on Monday. | The shop closes at 6 on Friday.
    The rent is $900 for March. | The rent is $900 for April.
    Ana lives in Lyon. | Ana lives in France.
    Ana lives in Lyon. | Ana lived in Lyon.
    The fair is on March 14, 2027. | The fair is on March 14.
    The fee is $5 and the deposit is $9. | The fee is $6.
    The fee is $5. | The fee is also $6.
    If it snows, the gate is shut. | If it does not snow, the gate is shut.
    Some guests eat fish. | Some guests do not eat fish.
    Ana pays Ben. | Ben pays Ana.
    Ana pays Ben. | Ana is paid by Ben.
    Ana manages Ben and Cy manages Dee. | Ana manages Cy and Ben manages Dee.
    Ana drives his car. | Ana drives her car.
    Ana ate and then swam. | Ana swam and then ate.
    Ana knows C. | Ana knows C++.
    Ana takes vitamin A. | Ana takes vitamin.
    Ana edits /etc/Hosts | Ana edits /etc/hosts
    El paciente toma hierro. | La paciente toma hierro.
    Аренда стоит 400 рублей. | Аренда стоит 450 рублей.
    👍 | 👎
    ... | !!!
""")


@pytest.mark.parametrize(("one", "other"), SAME)
def test_a_repeat_is_the_same_in_either_order(one, other):
    assert compare(one, other, None).relation == compare(other, one, None).relation == "same"


@pytest.mark.parametrize(("stored", "incoming"), CHANGED)
def test_a_correction_is_changed(stored, incoming):
    assert compare(stored, incoming, None).relation == "changed"


@pytest.mark.parametrize(("one", "other"), DISTINCT)
def test_facts_that_can_both_be_true_are_distinct_in_either_order(one, other):
    assert compare(one, other, 1.0).relation == compare(other, one, 1.0).relation == "distinct"


@pytest.mark.parametrize(
    ("incoming", "expected"),
    [
        ("the rent is 900 dollars", verdict.RESPELLED),
        ("The rent is not $900.", verdict.NEGATED),
        ("The rent is $950.", verdict.NEW_AMOUNT),
        ("The deposit is $900.", verdict.OTHER_SUBJECT),
        ("The rent is $900 with heating.", verdict.EXTRA_DETAIL),
    ],
)
def test_the_reason_names_the_kind_of_difference(incoming, expected):
    assert compare("The rent is $900.", incoming, 0.9) == expected


def test_a_low_cosine_ends_the_comparison():
    assert compare("The rent is $900.", "The rent is $950.", 0.1) == verdict.UNRELATED


def test_a_long_text_is_repeated_only_by_an_equal_one():
    opening = "The log has one more entry. " * 2300
    assert compare(f"{opening}The rent is $900.", f"{opening} The rent is $900.\n", 1.0).relation == "same"
    assert compare(f"{opening}The rent is $900.", f"{opening}The rent is $950.", 1.0) == verdict.TOO_LONG
