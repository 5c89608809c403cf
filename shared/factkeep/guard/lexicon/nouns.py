"""Classes of nouns and names, each given by the first of its synonyms."""

from factkeep.guard.lexicon import words

# "X's <noun> is <name>": one holder at a time.
ROLES = words("""
    manager owner landlord landlady doctor gp dentist vet pediatrician paediatrician therapist physiotherapist surgeon
    cardiologist dermatologist optometrist orthodontist midwife pharmacist teacher tutor coach trainer advisor adviser
    counselor mentor principal headteacher accountant lawyer agent broker realtor assignee lead leader head chair
    captain president director ceo cto cfo coo treasurer secretary nanny babysitter sitter cleaner mechanic hairdresser
    barber driver dispatcher guide contact husband wife spouse partner boyfriend girlfriend fiancé fiancée employer
    insurer provider supplier carrier courier bank lender pharmacy school gym venue hotel airline destination
    beneficiary executor approver reviewer maintainer organizer coordinator caregiver guardian tenant planner
""")
# "X's <noun> is <anything>": the noun names a property.
ATTRIBUTES = words("""
    name surname nickname username password passphrase passcode pin code number id address email phone postcode
    color size status state priority severity level grade tier plan type method mode format version title job major
    location headquarters timezone zone currency theme region branch seat room gate platform terminal plate
    deadline date time day birthday birthdate age weight height price rent salary budget balance limit rate dose
    score target goal frequency combination extension url domain port model brand rank position topic shift pressure
""")
# Attributes whose value is a common word: "the status is blocked".
WORD_VALUED = words("""
    color status priority severity tier plan type method mode format title job major theme branch password
""")
# They single out one of a kind: "the default branch".
UNIQUE_MODIFIERS = words("default main favorite current official usual regular next only top designated chosen")
# "Ana's car is a <name>".
BRANDED = words("car phone laptop computer bike")
# "X is with <name>".
HELD_WITH = words("insurance mortgage policy appointment pension")

# "a <noun> of 500", "a 15% <noun>": an indefinite article, yet only one of them.
MEASURES = words("""
    budget limit discount salary rate deductible excess allowance balance dose goal target fee deposit premium price
    score average gpa capacity timeout maximum minimum quota income rent commute warranty notice copay tip weight
    height range margin interest storage data commission threshold deadline term mortgage
""")
# "in <noun> 4", "on the <name> <noun>": a thing is in one of them at a time.
POSITIONS = words("""
    room gate seat platform terminal floor level grade year bay dock berth ward bed spot space slot aisle shelf row
    desk cabin suite unit apartment building hall locker port plan tier tariff stage phase size track pier
""")
# "On the <any> <noun>": one at a time.
RANKS = words("plan tier tariff floor grade level shift year")
# A number after one of these names a thing and counts nothing.
LABELS = POSITIONS | words("""
    order ticket invoice bus tram train flight route line number case issue bug pr chapter page section step week
    sprint channel model policy account table exit highway zone group class lot batch container truck van id form
    item question exercise lesson module episode season type version
""")
# "2 bedroom flats" counts no flats.
CLASSIFIERS = words("bedroom bed star seat seater door pack person piece wheel room ply pin speed player digit")
# A number after one of these is no label.
BEFORE_AMOUNTS = words("every about only at_least exactly almost just aged last next first top age") | {""}

# A thing has one of each at a time: "revision 4", "the 7th edition".
VERSIONS = words("version revision edition firmware")

# Events that happen once, so that a second day for one is a new day.
ONE_OFF = words("""
    flight trip appointment wedding funeral party exam interview surgery hearing viewing booking delivery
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
# Places within a building where a thing is left.
SPOTS = words("""
    drawer shelf cabinet cupboard closet safe box mat doormat pot flowerpot planter garage basement attic shed kitchen
    bedroom bathroom hallway hall porch desk table counter bag backpack purse glovebox trunk fridge freezer pantry
    mailbox lockbox locker nightstand driveway street lot library cafeteria gym auditorium shop office room
""")
SCHOOLS = words("school academy primary elementary middle high college university kindergarten daycare")
# They run at many hours.
TIMETABLED = words("buses trains flights ferries trams shuttles boats tours")
PERSONS = words("""
    user customer patient student employee nurse doctor teacher driver engineer agent technician manager intern son
    daughter wife husband mother father brother sister friend child team aunt uncle cousin neighbor partner
    grandmother grandfather i you he she we they
""")
# "Ana's <noun>" is one of many.
ACQUAINTANCES = words("friend colleague classmate teammate neighbor cousin relative child student patient customer")

# Lower-case parts of names and addresses.
NAME_PARTS = words("doctor van von de der da di la le bin al 's & street avenue road apartment")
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
NATIONALITY_ENDINGS = tuple(words("ish ese ian ican ean lic lim french dutch german greek swiss thai"))
# They describe a thing without naming it: "the password is weak".
QUALITIES = words("""
    good bad great nice fine new old long short big small high low wrong correct right weak strong easy difficult
    secret safe secure private public unknown ready due late early valid invalid empty full cheap expensive free slow
    quick busy sick away here there same different very too so quite not important kind friendly stable unique simple
    broken known written hidden out off up down clear clean popular strict tight fair near far hot cold warm
""")
ADJECTIVE_ENDINGS = ("ed", "ing", "ful", "less", "ous", "ive", "able", "ible", "ly")
