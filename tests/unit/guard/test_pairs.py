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
    She's been ill since May. | She has been ill since May.
    The pressure is 120 / 80. | The pressure is 120/80.
    The disk holds 25 GB. | The disk holds 25gb.
    prefers to swim | Prefers swimming.
    Ana has a cat allergy. | Ana is allergic to cats.
    The cook is her aunt, Clara Boyd. | Clara Boyd, her aunt, is the cook.
    Ana is painting the shed. | The shed is being painted by Ana.
    The key is kept in the shed. | The key is in the shed.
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
    likes spicy food | doesn't like spicy food
    Lives in Porto | Lives in Lyon
    has two cats | has three cats
    Allergic to nuts | Not allergic to nuts
    Ana's GP is Dr. Wu. | Ana's GP is Dr. Ruiz.
    Ana's day off is Friday. | Ana's day off is Monday.
    The class uses the 7th edition. | The class uses the 8th edition.
    The status of the permit is submitted. | The status of the permit is approved.
    Ana would rather stay at home than go to a hotel. | Ana would rather go to a hotel than stay at home.
    Ana's flight leaves on Tuesday at 9:40 from Terminal 2. | Ana's flight leaves on Thursday at 9:40 from Terminal 2.
    Ana did not receive the refund. | Ana received the refund.
    Orders over 50 ship free. | Orders over 75 ship free.
    A aula começa às 19:00. | A aula começa às 20:00.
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
    Ana slept well. | Ana did not sleep well.
    Ana went to the gym. | Ana did not go to the gym.
    The twins put $20 in the jar. | The twins put $30 in the jar.
    Ana's friend lives in Rome. | Ana's friend lives in Oslo.
    Ana's cat is called Tom. | Ana's cat is called Fig.
    Most guests eat fish. | Most guests do not eat fish.
    It costs $5. | It costs $9.
    Offices are located in Rome. | Offices are located in Oslo.
    Our customers are based in Rome. | Our customers are based in Oslo.
    Fees are due in January. | Fees are due in September.
    Guests can park in bay 4. | Guests can park in bay 5.
    There is a leak in room 4. | There is a leak in room 5.
    The wifi is down in room 4. | The wifi is down in room 5.
    The plugin works with version 2.1. | The plugin works with version 2.2.
    Parking costs $5 for 2 hours. | Parking costs $5 for 3 hours.
    Remind me at 3 pm. | Remind me at 5 pm.
    The clinic offers checkups at 9:00. | The clinic offers checkups at 10:00.
    The exam was moved to Monday. | The exam was moved to 9:00.
    Calls at 8:00 | Calls at 9:00
    The surgery closes at 6 pm on Monday. | The surgery closes at 6 pm on Friday.
    👍 | 👎
    ... | !!!
""")
# Whether these replace each other is open. That they differ is not.
NOT_REPEATS = pairs("""
    The supply gives 3 mV. | The supply gives 3 MV.
    The buffer is 50 mM. | The buffer is 50 mm.
    The gas is CO. | The gas is Co.
    The key is aB3xK9. | The key is Ab3Xk9.
    The field is userId. | The field is userID.
    The link is bit.ly/aBc. | The link is bit.ly/abc.
    Pass the flag -v. | Pass the flag -V.
    Use --force to push. | Use force to push.
    The check is !ready. | The check is ready.
    The wifi password is Heron for guests. | The wifi password is heron for guests.
    The wifi password is Heron7! | The wifi password is Heron7
    Rated the hotel :) | Rated the hotel :(
    Passport renewed ✅ | Passport renewed ❌
    The blood type is (O-). | The blood type is (O).
    The balance is $-50. | The balance is $50.
    The balance is ($50). | The balance is $50.
    Temperature:-5 | Temperature:5
    The shelf is 6' long. | The shelf is 6" long.
    The sum is (a + b) * c. | The sum is a + (b * c).
    No, dogs are allowed. | No dogs are allowed.
    Ana was reading the contract. | Ana read the contract.
    The twins quit the club. | The twins are quitting the club.
    Ana is not married yet. | Ana is not married anymore.
    Ana is still at work. | Ana is already at work.
    Ana is vegan for now. | Ana is vegan from now on.
    Ana has little money. | Ana has a little money.
    Ana is an owner of the shop. | Ana is the owner of the shop.
    Ana is in Cairo. | Ana is based in Cairo.
    Ana wants a car. | Ana wants to use a car.
    The boiler was replaced. | The boiler was modified.
    Ana has Ben's gift. | Ana has a gift for Ben.
    Ana and Ben are 5 and 7. | Ana and Ben are 7 and 5.
    The code is 4, 7 and 9. | The code is 9, 7 and 4.
    Ana es lista. | Ana está lista.
    Den Hund beißt der Mann. | Der Hund beißt den Mann.
    Il arrive en deux heures. | Il arrive dans deux heures.
    剂量是1.5毫克。 | 剂量是1:5毫克。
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


@pytest.mark.parametrize(("one", "other"), NOT_REPEATS)
def test_a_small_difference_that_carries_meaning_is_no_repeat(one, other):
    assert "same" not in (compare(one, other, 1.0).relation, compare(other, one, 1.0).relation)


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
