"""Which verbs hold one value at a time, each given by the first of its synonyms. Any other may hold several."""

from factkeep.guard.lexicon import words

# Verb and preposition whose object, a named place or person, is the only one.
RESIDENCE = words("live_in live_at live_on base_in base_at locate_in locate_at locate_on headquarter_in")
ONE_OBJECT = RESIDENCE | words("""
    work_at report_to marry_to engage_to stay_in stay_at host_in host_on park_in park_at park_on
    hold_in hold_at happen_in happen_at name_ call_ set_to insure_with insure_by bank_with major_in
    leave_from board_at board_from dock_at
""")
# In the active these take any number of objects.
ONLY_PASSIVE = words("name_ call_ set_to host_in host_on")
# The same, but only of a thing: a person may be assigned to several.
ONE_OBJECT_OF_THING = words("belong_to assign_to reassign_to keep_in keep_at keep_on keep_under meet_in meet_at")
# They hold one object when the text says "now".
ONE_OBJECT_NOW = words("drive_ attend_ study_at")
# Passive verbs whose agent is the only one.
ONE_AGENT = words("have manage lead head teach coach handle run chair drive")
# Verbs that say where a thing is.
PLACING = words("be happen keep park hold locate hide")

# Verbs that tie a thing to one version or position.
OCCUPYING = words("be run use pin need target build base listen leave arrive board live park stay sit meet hold wear")
# Verbs whose object has one version.
VERSIONING = words("run use pin need target build base")
# Verb and preposition before the only "revision 4" or "7th edition".
ONE_VERSION = words("be_on be_at run_ run_on use_ follow_ read_ need_ pin_ target_")
# Verbs that a bare number can follow as a measured value.
MEASURING = words("cost weigh set limit cap total measure rate price value equal stand keep earn pay owe charge")
# Verbs that list one of several offers.
LISTING = words("""
    support accept include offer sell stock carry come fit allow cover serve like love have know play
""")
# They list sizes on offer, with no noun after the amount.
OFFERING = words("support accept sell stock come fit offer")

# Verbs by how they place an event in time.
BOOKING = words("schedule plan set book hold happen")
ONCE_ONLY = words("start end expire renew launch graduate retire mature marry release resume fall bear close")
TRAVELLING = words("fly leave return arrive move travel land check visit")
RECURRING = words("ship deliver collect meet pay bill charge come service clean deduct take send go")
# They give one hour of the day, however far it moves.
BOUNDING = BOOKING | words("start end open close expire leave arrive land wake")
# With these, one day or hour does not exclude another.
AVAILABILITY = words("available unavailable free busy open closed off away work can")
# They can stand between "is" and the date that it gives.
DATE_LEADS = words("on in at due every next this end of from between")

# Done once, with a result that stands: a birth, a decision.
STANDING = words("bear decide")
# Verbs that announce a new value: "was moved to".
CHANGING = words("""
    move change switch upgrade downgrade reschedule postpone push increase decrease drop fall grow cut extend shorten
    update reassign rename delay adjust bump
""")
# A verb of change, and the verbs whose named value it replaces.
CHANGED_BY = {
    "move": words("live base locate headquarter be hold host park keep"),
    "reassign": words("assign be"),
    "rename": words("name call"),
    "change": words("be set"),
    "update": words("be set run"),
    "switch": words("be set"),
    "upgrade": words("be run use"),
    "downgrade": words("be run use"),
    "increase": words("be"),
    "decrease": words("be"),
}
