"""English closed-class words."""

from factkeep.guard.lexicon import to_first, words

# A third-person possessive adds as little as an article: "walks her dog", "walks the dog".
ARTICLES = to_first("a an | the | his | her | its | their")
PRONOUNS = words("i you he she it we they there")
PLURAL_SUBJECTS = words("i you we they people children staff men women police both all who which that")
PREPOSITIONS = words("""
    about above across after against along among around as at before behind below beneath beside between beyond by
    despite during except for from in inside instead into near of off on onto outside over past per since than through
    throughout to up_to toward towards under until upon via with within without
""")
PLACE_PREPOSITIONS = words("at behind beneath beside in inside near on under")
PARTICLES = words("up down out off back away")
DETERMINERS = words("my your our 's every each this these those some any no all another")
POSSESSIVES = words("my your our 's his her its their")

COORDINATORS = words("and but or . ;")
SUBORDINATORS = words("if unless when whenever because although while whereas whether so where")
RELATIVES = words("who which that whose whom")
# Stands for the link, said or not, after a verb of saying.
REPORTED = "(that)"
# Prepositions that can also open a clause.
TIME_LINKS = words("before after until since")

MODALS = words("can could may might must shall should will would")
AUXILIARIES = MODALS | words("am is are was were has have had do does did")
NEGATORS = words("not never no_longer")
ADVERBS = words("""
    always usually often sometimes rarely only also just normally typically generally mostly mainly really rather
    automatically already first then even strongly regularly occasionally fully still frequently seldom
""")
VERB_MODIFIERS = NEGATORS | ADVERBS
# They say that a fact is current, which every new fact is.
FILLERS = words("now currently presently please actually nowadays anymore yet for_now from_now_on")
# Each can be left out, but one cannot stand for another: "not married yet", "not married anymore".
PHASES = words("still already yet anymore for_now from_now_on")
# They present the fact as replacing an earlier one.
UPDATE_MARKERS = words("now nowadays for_now from_now_on")
# With one of these, a statement and its opposite, or two values, can both be true.
NON_EXCLUSIVE = words("""
    also too another additional additionally extra again sometimes occasionally often frequently some many several few
    might may could possibly maybe perhaps or either ?
""")
# They pick one of several things, or one of several past occasions.
ONE_OF_SEVERAL = words("other former previous ex")
# As a subject, each can mean something else every time.
VAGUE_SUBJECTS = words("it they this that these those someone somebody something people others")
PAST_ADVERBS = words("yesterday ago")
# After one of these, the last word is compared letter for letter.
SECRETS = words("password passphrase passcode token secret username")
# With one of these, the order of a list is part of the fact.
ORDERING = words("respectively then order ordered sequence first last finally ranked ranking priority steps route")
DAY_ADVERBS = words("today tomorrow yesterday tonight")
DAYS = DAY_ADVERBS | words("monday tuesday wednesday thursday friday saturday sunday weekday weekend")
TIME_DETERMINERS = words("every each next last this")
THRESHOLDS = words("over above under below exceed than at_least within beyond up_to")

CONTRACTIONS = {"n't": "not", "'re": "are", "'m": "am", "'ve": "have", "'ll": "will", "'d": "would"}
IRREGULAR_CONTRACTIONS = {"can't": "can not", "cannot": "can not", "won't": "will not", "shan't": "shall not"}
TITLES = words("mr mrs ms dr prof st ave rd mt no vs approx apt dept sr jr")

# Expressions that act as one word.
JOINED = words("""
    no_longer up_to at_least a_little for_now from_now_on in_stock out_of_stock in_person on_site in_progress on_hold
    on_time
""")
# Fixed expressions, and the one spelling that each is read as.
PHRASES = to_first("""
    no_longer | up_to at_most no_more_than not_more_than a_maximum_of | at_least a_minimum_of no_less_than
    over more_than greater_than in_excess_of | under less_than fewer_than | before prior_to ahead_of
    to in_order_to so_as_to | due_to because_of owing_to on_account_of as_a_result_of | instead_of rather_than
    and as_well_as | several a_few | many a_lot_of lots_of | near close_to | beside next_to | by no_later_than
    now right_now at_the_moment at_present these_days | anymore any_more any_longer
    when as_soon_as | free free_of_charge at_no_cost | remotely from_home | so so_that | until up_until | 1_times once
    2_times twice | 3_times thrice | 12 a_dozen one_dozen | 6 half_a_dozen | 30_minutes half_an_hour a_half_hour
    90_minutes an_hour_and_a_half | 15_minutes a_quarter_of_an_hour | daily every_day each_day per_day /_day
    weekly every_week each_week per_week /_week | monthly every_month each_month per_month /_month /_mo
    hourly every_hour each_hour per_hour /_hour /_hr | yearly every_year each_year per_year /_year /_yr per_annum
    quarterly every_quarter each_quarter per_quarter | nightly every_night each_night per_night /_night
    every_2_weeks every_other_week fortnightly | every_morning each_morning in_the_mornings
    every_evening each_evening in_the_evenings | on_weekends at_weekends on_the_weekends every_weekend
    on_weekdays every_weekday | percent per_cent | usd us_dollars | celsius degrees_celsius °_c degrees_c
    fahrenheit degrees_fahrenheit °_f degrees_f | mph miles_per_hour miles_an_hour
    kph km_/_h kilometers_per_hour kilometres_per_hour | sqm square_meters square_metres | sqft square_feet sq_ft
    years_old years_of_age year_old | phone_number telephone_number | cellphone cell_phone mobile_phone
    birthdate date_of_birth birth_date | postcode zip_code postal_code | gp general_practitioner family_doctor
    wifi wi_fi | usually tends_to tend_to | mother mom mum | father dad | grandmother grandma granny
    grandfather grandpa | native_language mother_tongue first_language | needs is_in_need_of | text text_message
    street st | avenue ave | road rd | apartment apt
    must has_to have_to needs_to need_to is_required_to are_required_to | can is_able_to are_able_to
    can_not is_unable_to are_unable_to is_not_able_to | on_time on_schedule | wants would_like | doctor dr | on upon
    broken out_of_order out_of_service | rose_to went_up_to | risen_to gone_up_to | fell_to went_down_to
    fallen_to gone_down_to | 0.5 half_a half_an ½ | is_named is_called | is_expired has_expired
    on scheduled_for scheduled_on scheduled_at planned_for | in_stock | out_of_stock sold_out | in_person | on_site
    in_progress | on_hold | cut_down cut_back | not_have_to not_need_to | near close_by | without with_no
    except apart_from except_for | a_little | for_now | from_now_on | has_been is_been | had_been would_been
""")
