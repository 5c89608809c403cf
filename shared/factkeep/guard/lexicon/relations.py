"""Which relations hold one value at a time. Anything that is not listed may hold several.

Verbs and nouns are given by the first member of their synonym group.
"""

from factkeep.guard.lexicon import groups, words

# "X's <noun> is <name>": one holder at a time.
ROLES = words("""
    manager owner landlord landlady doctor gp dentist vet pediatrician paediatrician therapist physiotherapist surgeon
    cardiologist dermatologist optometrist orthodontist midwife pharmacist teacher tutor coach trainer advisor adviser
    counselor mentor principal headteacher accountant lawyer agent broker realtor assignee lead leader head chair
    captain president director ceo cto cfo coo treasurer secretary nanny babysitter sitter cleaner mechanic hairdresser
    barber driver dispatcher guide contact husband wife spouse partner boyfriend girlfriend fiancé fiancée employer
    insurer provider carrier courier bank lender pharmacy school gym venue hotel airline destination beneficiary
    executor approver reviewer maintainer organizer coordinator caregiver guardian tenant planner
""")
# "X's <noun> is <anything>": the noun names a property.
ATTRIBUTES = words("""
    name surname nickname username password passphrase passcode pin code number id address email phone postcode
    color size status state priority severity level grade tier plan type method mode format version title job major
    location headquarters timezone zone currency theme region branch seat room gate platform terminal plate
    deadline date time day birthday birthdate age weight height price rent salary budget balance limit rate dose
    score target goal frequency combination extension url domain port model brand rank position topic shift pressure
""")
# They single out one of a kind: "the default branch".
UNIQUE_MODIFIERS = words("default main favorite current official usual regular next only top designated chosen")
# "a <noun> of 500", "a 15% <noun>": an indefinite article, yet only one of them.
MEASURES = words("""
    budget limit discount salary rate deductible excess allowance balance dose goal target fee deposit premium price
    score average gpa capacity timeout maximum minimum quota income rent commute warranty notice copay tip weight
    height range margin interest storage data commission threshold deadline term mortgage
""")
# "in <noun> 4", "on the <name> <noun>": a thing is in one of them at a time.
POSITIONS = words("""
    room gate seat platform terminal floor level grade year bay dock berth ward bed spot space slot aisle shelf row
    desk cabin suite unit apartment building hall locker port plan tier tariff version stage phase size track pier
""")
# Things that are in one place at a time.
EVENTS = words("""
    meeting appointment wedding reception party conference ceremony exam interview class session workshop rehearsal
    concert game match practice reunion retreat funeral dinner lunch event pickup layover recital lecture
""")
LOCATED = EVENTS | words("""
    headquarters hq office venue booking house apartment desk seat spot space locker warehouse depot clinic studio shop
    hotel school gym key keys passport car bike van truck wallet package shipment container pallet box charger laptop
    kit remote certificate folder toolbox ladder router suitcase luggage glasses inhaler epipen trailer forklift
""")
PLACING = words("be keep park hold locate hide")
SPOTS = words("""
    drawer shelf cabinet cupboard closet safe box mat doormat pot flowerpot planter garage basement attic shed kitchen
    bedroom bathroom hallway hall porch desk table counter bag backpack purse glovebox trunk fridge freezer pantry
    mailbox lockbox locker nightstand driveway street lot library cafeteria gym auditorium office room
""")

# Verb and preposition whose object, a named place or person, is the only one.
RESIDENCE = words("live_in live_at live_on base_in base_at locate_in locate_at locate_on headquarter_in")
ONE_OBJECT = RESIDENCE | words("""
    work_at report_to marry_to engage_to belong_to stay_in stay_at host_in host_on park_in park_at park_on
    hold_in hold_at happen_in happen_at name_ call_ set_to insure_with insure_by bank_with major_in
    leave_from board_at board_from dock_at
""")
# The same, but only of a thing: a person may be assigned to several.
ONE_OBJECT_OF_THING = words("assign_to reassign_to keep_in keep_at keep_on keep_under meet_in meet_at")
# Passive verbs whose agent is the only one.
ONE_AGENT = words("have manage lead head teach coach handle run chair drive")
# Verbs that tie a thing to one version or position.
OCCUPYING = words("be run use pin need target build base listen leave arrive board live park stay sit meet hold wear")
# Verbs that list one of several offers.
LISTING = words("""
    support accept include offer sell stock carry provide come fit allow cover serve like love have know play
""")
# Verbs that a bare number can follow as a measured value.
MEASURING = words("cost weigh set limit cap total measure rate price value equal stand keep earn pay owe charge")
# Verbs by how they place an event in time.
BOOKING = words("schedule plan set book hold happen")
ONCE_ONLY = words("start end expire renew launch graduate retire mature marry release resume fall bear close")
TRAVELLING = words("fly leave return arrive move travel land check")
RECURRING = words("ship deliver collect meet pay bill charge come service clean deduct take send go")
# They give one hour of the day, however far it moves.
BOUNDING = BOOKING | words("start end open close expire leave arrive land wake")
# With these, one day or hour does not exclude another.
AVAILABILITY = words("available unavailable free busy open closed off away work can")
CHANGING = words("""
    move change switch upgrade downgrade reschedule postpone push increase decrease drop fall grow cut extend shorten
    update reassign rename delay adjust bump
""")
PREFERRING = words("prefer rather favorite better more")
PREFERENCE_LINKS = words("over to than instead")

# Each group's members exclude one another as the state of one thing.
STATES = groups("""
    open closed resolved | on off | up down | in out | public private | online offline | true false | full empty
    active inactive paused suspended cancelled canceled expired frozen | enabled disabled | valid expired revoked
    pending approved rejected denied declined | pending accepted rejected declined
    pending confirmed cancelled canceled | pending complete completed | paid overdue outstanding pending
    allowed forbidden prohibited banned blocked | permitted forbidden prohibited banned | required optional
    mandatory optional | compulsory optional voluntary | working broken | fixed broken | fixed variable
    running stopped | passing failing | healthy sick | positive negative | available booked taken | vacant occupied
    free busy | present absent | awake asleep | alive dead | clean dirty | wet dry | hot cold | early late
    on_time delayed cancelled canceled | on_time late early | in_stock out_of_stock
    in_person on_site online virtual remote | in_progress on_hold complete completed done finished
    single married engaged divorced widowed | employed retired | low medium high critical urgent
    low normal high elevated | small medium large | easy difficult | cheap expensive | happy sad | light dark
    manual automatic | remote onsite hybrid | fulltime parttime | temporary permanent | draft published archived
    visible hidden | included excluded extra | indoors outdoors | vegetarian vegan pescatarian
    beginner intermediate advanced | rising falling | increasing decreasing | improving worsening | better worse
    ahead behind | above below | over under | lefthanded righthanded
    red orange yellow green blue purple pink brown black white gray grey silver beige navy teal
""")
NEGATING_PREFIXES = ("un", "in", "im", "ir", "il", "dis", "non", "de")
# Words that look negated and are not.
FALSE_NEGATIONS = words("inflammable invaluable infamous indoor inland inside intense imported implanted inset deposed")
OPPOSITE_VERBS = groups("""
    like hate | love hate | allow forbid | allow block | accept reject | approve reject
    enable disable | include exclude | agree disagree | trust distrust | support oppose | pass fail
""")
# Choices of which a person prefers one.
ALTERNATIVES = groups("""
    window aisle middle | morning afternoon evening night | mornings afternoons evenings nights | dark light
    email phone text sms post mail whatsapp | tea coffee | metric imperial | celsius fahrenheit | tabs spaces
    cash card | formal informal casual | short long detailed | economy business | early late | hot cold iced
""")

# They describe a thing without naming it: "the password is weak".
QUALITIES = words("""
    good bad great nice fine new old long short big small high low wrong correct right weak strong easy difficult
    secret safe secure private public unknown ready due late early valid invalid empty full cheap expensive free slow
    quick busy sick away here there same different very too so quite not important kind friendly stable unique simple
    broken known written hidden out off up down clear clean popular strict tight fair near far hot cold warm
""")
ADJECTIVE_ENDINGS = ("ed", "ing", "ful", "less", "ous", "ive", "able", "ible", "ly")
NATIONALITY_ENDINGS = ("ish", "ese", "ian", "ican", "ean", "french", "dutch", "german", "greek", "swiss", "thai")
# A city and the land around it are both true of one home.
REGIONS = words("""
    africa america asia europe oceania scandinavia argentina australia austria bangladesh belgium brazil britain
    bulgaria canada chile china colombia croatia cuba czechia denmark ecuador egypt england estonia ethiopia finland
    france germany ghana greece hungary iceland india indonesia iran iraq ireland israel italy japan kenya korea latvia
    lithuania malaysia mexico morocco nepal netherlands nigeria norway pakistan peru philippines poland portugal romania
    russia scotland serbia slovakia slovenia spain sweden switzerland taiwan tanzania thailand tunisia turkey uganda uk
    ukraine uruguay us usa venezuela vietnam wales zealand states kingdom alabama alaska arizona arkansas california
    carolina colorado connecticut dakota delaware florida georgia hawaii idaho illinois indiana iowa kansas kentucky
    louisiana maine maryland massachusetts michigan minnesota mississippi missouri montana nebraska nevada ohio oklahoma
    oregon pennsylvania tennessee texas utah vermont virginia wisconsin wyoming ontario quebec alberta bavaria catalonia
    tuscany queensland españa deutschland frankreich italia brasil allemagne espagne alemania francia österreich schweiz
    nederland
""")
PERSONS = words("""
    user customer patient student employee nurse doctor teacher driver engineer agent technician manager intern son
    daughter wife husband mother father brother sister friend child team aunt uncle cousin neighbor partner
    grandmother grandfather i you he she we they
""")
# A number after one of these names a thing and counts nothing.
LABELS = POSITIONS | words("""
    order ticket invoice bus tram train flight route line number case issue bug pr chapter page section step week
    sprint channel model policy account table exit highway zone group class lot batch container truck van id form
    item question exercise lesson module episode season type
""")
# Attributes whose value is a common word: "the status is blocked".
WORD_VALUED = words(
    "color status priority severity tier plan type method mode format title job major theme branch password"
)
# "On the <any> <noun>": one at a time.
RANKS = words("plan tier tariff floor grade level shift year")
HELD_WITH = words("insurance mortgage policy appointment pension")
ONLY_PASSIVE = words("name_ call_ set_to host_in host_on")
# They hold one object when the text says "now".
ONE_OBJECT_NOW = words("drive_ attend_ study_at be_on be_at")
VERSIONING = words("run use pin need target build base")
OFFERING = words("support accept sell stock come fit offer")
SWITCHING = words("turn switch set")
BEFORE_AMOUNTS = words("every about only at_least exactly almost just aged last next first top age") | {""}
# They can stand between "is" and the date that it gives.
DATE_LEADS = words("on in at due every next this end of early late from between")
NAME_PARTS = words("van von de der da di la le bin al 's & street avenue road apartment")
LONGEST_PREFERENCE = 24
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
# "2 bedroom flats" counts no flats.
CLASSIFIERS = words("bedroom bed star seat seater door pack person piece wheel room ply pin speed player digit")
SCHOOLS = words("school academy primary elementary middle high college university kindergarten daycare")
TIMETABLED = words("buses trains flights ferries trams shuttles boats tours")
