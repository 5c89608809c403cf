from factkeep.guard import choose, verdict


def chosen(incoming, *stored):
    return choose(incoming, [(text, 0.9) for text in stored])


def test_without_candidates_the_fact_is_new():
    assert chosen("The rent is $900.") == (None, verdict.UNRELATED)


def test_a_repeat_wins_over_a_nearer_correction():
    assert chosen("The rent is $900.", "The rent is $950.", "The rent is 900 dollars") == (1, verdict.RESPELLED)


def test_a_correction_is_found_behind_look_alikes():
    stored = ("Locker 15 holds 3 coats.", "Locker 16 holds 3 coats.", "Locker 14 holds 2 coats.")
    assert chosen("Locker 14 holds 3 coats.", *stored) == (2, verdict.NEW_AMOUNT)


def test_several_stored_values_show_that_a_property_holds_several():
    stored = ("Ana's tutor is Ben Roe.", "Ana's tutor is Cy Lund.")
    assert chosen("Ana's tutor is Dee Park.", stored[0]) == (0, verdict.NEW_VALUE)
    assert chosen("Ana's tutor is Dee Park.", *stored) == (None, verdict.MANY_VALUED)


def test_a_negation_retires_only_the_value_that_it_names():
    assert chosen("Ana no longer speaks Czech.", "Ana speaks Polish.", "Ana speaks Czech.") == (1, verdict.NEGATED)


def test_a_new_fact_is_explained_against_the_nearest_memory():
    assert chosen("Locker 14 is free.", "Locker 15 is free.", "Ana swims.") == (None, verdict.OTHER_SUBJECT)
