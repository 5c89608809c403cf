"""Number words, units and the calendar."""

from factkeep.guard.lexicon import groups, to_first, words

_SMALL = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen
    seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_ORDINALS = """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth
    fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"""

CARDINALS = {word: n for n, word in enumerate(_SMALL.split())} | {
    word: n * 10 for n, word in enumerate(_TENS.split(), 2)
}
ORDINALS = {word: n for n, word in enumerate(_ORDINALS.split(), 1)} | {"thirtieth": 30}
MULTIPLIERS = {"dozen": 12, "hundred": 100, "thousand": 10**3, "k": 10**3, "million": 10**6, "billion": 10**9}
MONEY_MULTIPLIERS = {"m": 10**6, "b": 10**9, "bn": 10**9}

# Per dimension: a base unit, the size in that unit, then the spellings. Only exact conversions share a base.
_UNITS = {
    "money": """
        usd 1 usd $ dollar dollars bucks | eur 1 eur € euro euros | gbp 1 gbp £ quid | jpy 1 jpy ¥ yen
        inr 1 inr ₹ rupee rupees | chf 1 chf franc francs | cad 1 cad | aud 1 aud | nzd 1 nzd | cny 1 cny yuan
        sek 1 sek | nok 1 nok | dkk 1 dkk | pln 1 pln | brl 1 brl reais | mxn 1 mxn | peso 1 peso pesos
        cent 1 cent cents | baht 1 baht
    """,
    "duration": """
        s 0.001 ms millisecond milliseconds | s 1 sec secs second seconds | s 60 min mins minute minutes
        s 3600 h hr hrs hour hours | day 1 day days | day 7 week weeks wk | month 1 month months
        month 12 year years yr yrs | night 1 night nights
    """,
    "mass": """
        g 0.000001 mcg µg μg microgram micrograms | g 0.001 mg milligram milligrams | g 1 g gram grams
        g 1000 kg kgs kilo kilos kilogram kilograms | g 1000000 tonne tonnes | ton 1 ton tons
        oz 1 oz ounce ounces | oz 16 lb lbs | pound 1 pound pounds
    """,
    "length": """
        m 0.001 mm millimeter millimeters millimetre millimetres
        m 0.01 cm centimeter centimeters centimetre centimetres | m 1 m meter meters metre metres
        m 1000 km kilometer kilometers kilometre kilometres | inch 1 inch inches | inch 12 ft foot feet
        mile 1 mi mile miles
    """,
    "volume": """
        l 0.001 ml milliliter milliliters millilitre millilitres | l 1 l liter liters litre litres
        gallon 1 gal gallon gallons | tsp 1 tsp teaspoon teaspoons | tbsp 1 tbsp tablespoon tablespoons
        cup 1 cup cups
    """,
    "data": """
        kb 1 kb kilobyte kilobytes | mb 1 mb megabyte megabytes | gb 1 gb gigabyte gigabytes
        tb 1 tb terabyte terabytes | kib 1 kib | mib 1 mib | gib 1 gib | kbit 1 Kb | mbit 1 Mb | gbit 1 Gb
    """,
    "bandwidth": "mbps 1 mbps | gbps 1 gbps | mbyteps 1 MBps | gbyteps 1 GBps",
    "temperature": "c 1 c celsius | f 1 f fahrenheit | degree 1 ° degree degrees",
    "share": "percent 1 % percent pct",
    "speed": "mph 1 mph | kph 1 kph kmh",
    "area": "sqm 1 sqm m² | sqft 1 sqft | acre 1 acre acres | hectare 1 hectare hectares",
    "power": "w 1 watt watts | w 1000 kw kilowatt kilowatts | w 0.001 mW | w 1000000 MW",
    "energy": "kwh 1 kwh | kcal 1 kcal calorie calories",
    "pressure": "psi 1 psi | bar 1 bar",
    "concentration": "molar 1 M | molar 0.001 mM | molar 0.000001 µM μM",
    "activity": "iu 1 iu",
}
# Spelling -> dimension, base unit, size.
UNITS = {
    spelling: (dimension, base, size)
    for dimension, table in _UNITS.items()
    for base, size, *spellings in groups(table)
    for spelling in spellings
}
# They can stand before their number.
CURRENCY_CODES = words("$ € £ ¥ ₹ usd eur gbp jpy inr chf cad aud nzd cny sek nok dkk pln brl mxn")
RATES = {"hour": "hourly", "day": "daily", "night": "nightly", "week": "weekly", "month": "monthly", "year": "yearly"}
FREQUENCIES = frozenset([*RATES.values(), "quarterly", "annually", "biweekly"])

_MONTHS = """january jan | february feb | march mar | april apr | may | june jun | july jul | august aug
    september sep sept | october oct | november nov | december dec"""
MONTHS = {spelling: n for n, group in enumerate(groups(_MONTHS), 1) for spelling in group}
WEEKDAYS = to_first("""
    monday mon | tuesday tue tues | wednesday wed | thursday thu thur thurs | friday fri | saturday | sunday
""")
WEEKDAYS |= {f"{day}s": f"{day}s" for day in WEEKDAYS.values()}
NAMED_TIMES = {"noon": "12:00", "midday": "12:00", "midnight": "00:00"}
DAY_HALVES = {"am": "am", "pm": "pm", "morning": "am", "afternoon": "pm", "evening": "pm"}
