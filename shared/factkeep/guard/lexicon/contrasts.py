"""Words that exclude one another."""

from factkeep.guard.lexicon import groups, words

# Each group's members exclude one another as the state of one thing.
STATES = groups("""
    open closed resolved | on off | up down | in out | public private | online offline | true false | full empty
    active inactive blocked paused suspended cancelled canceled expired frozen | enabled disabled
    valid expired revoked | pending approved rejected denied declined | pending accepted rejected declined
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
# The state follows the participle: "is turned off".
SWITCHING = words("turn switch set")

# Choices of which a person prefers one.
ALTERNATIVES = groups("""
    window aisle middle | morning afternoon evening night | mornings afternoons evenings nights | dark light
    email phone text sms post mail whatsapp | tea coffee | metric imperial | celsius fahrenheit | tabs spaces
    cash card | formal informal casual | short long detailed | economy business | early late | hot cold iced
""")
PREFERRING = words("prefer rather favorite better more")
PREFERENCE_LINKS = words("over to than instead")
