"""Common English verbs, by base form."""

from factkeep.guard.lexicon import groups, words

# Verbs whose present forms are seldom nouns.
PLAIN = words("""
    accept achieve acquire add adjust administer admire admit adopt adore advise afford agree allow announce appear
    apply appoint approve arrange arrive ask assemble assign assist attach attend authorize avoid babysit bake be become
    begin believe belong borrow bring buy calculate cancel carry celebrate choose clean collect come communicate commute
    compile complain complete conclude configure confirm connect consider consist consume contain continue contribute
    convert create decide decline deduct delete deliver deny depart depend describe destroy detest develop diagnose die
    disable disagree discontinue discover discuss dislike do donate earn eat employ enable encrypt enjoy enrol enroll
    enter establish exceed exclude exist expect expire explain extend fail feel fetch find finish follow forbid forget
    get give go graduate grow happen hate have hear hire hold identify ignore improve include inform inherit inspect
    install insure intend introduce invest invite join keep know learn leave lend let like listen live locate lose
    maintain make manage marry mature meet mention migrate mow need notify obtain occur open operate organise organize
    oversee owe own participate pay perform postpone prefer prepare prescribe prevent prohibit provide publish put quit
    reach read reassign receive recommend recover reduce refer refuse reimburse reject relocate rely remain remember
    remind remove rename renew renovate replace require reschedule reside resolve respond restore resume retain retire
    retry say see seem sell send serve settle sing sit sleep speak specialize spend submit subscribe suffer suggest
    supervise suspend take teach tell terminate think tolerate understand use vaccinate verify wake want wear weigh
    withdraw write commence allocate cost reckon
""")
# Verbs that are nouns as often.
ALSO_NOUNS = words("""
    access aim alert answer approach archive attempt back bank base bill bike block board book break build call care
    catch cause change charge check claim climb close coach code contact cook copy count cover crash cut cycle dance
    decrease delay deploy deposit design download downgrade draw drink drive drop email end escalate estimate exercise
    export face fall fear feed file fill fire fit fix flag fly freeze fund grade grant guide handle head headquarter
    help hike hit host hope house import increase invoice issue jog land last launch lead lease lift limit list load
    lock log look love lower mail mark measure mentor merge miss monitor move name note offer opt order pack page paint
    park pass phone pick pin place plan plant play post practice practise price print process promise purchase push
    raise rank rate record refill refund register release rent repair repay repeat reply report request reserve reset
    rest restart return review ride rise roll rotate run save schedule score search seat service set share ship shop
    show shut sign skip smoke snore stand start state stay steal stock stop store study supply support swim switch
    talk test text total tow track train transfer travel treat trust try turn tutor update upgrade upload value visit
    volunteer vote wait walk wash watch water win wish work worry
""")
# Base form, past, and the participle where it differs.
IRREGULAR = groups("""
    become became become | begin began begun | break broke broken | bring brought | build built | buy bought
    catch caught | choose chose chosen | come came come | cost cost | cut cut | do did done | draw drew drawn
    drink drank drunk | drive drove driven | eat ate eaten | fall fell fallen | feed fed | feel felt | find found
    fly flew flown | forbid forbade forbidden | forget forgot forgotten | freeze froze frozen | get got gotten
    give gave given | go went gone | grow grew grown | have had | hear heard | hit hit | hold held | keep kept
    know knew known | lead led | leave left | lend lent | let let | lose lost | make made | meet met | pay paid
    oversee oversaw overseen | put put | quit quit | read read | repay repaid | reset reset | ride rode ridden
    rise rose risen | run ran run | say said | see saw seen | sell sold | send sent | set set | show showed shown
    shut shut | sing sang sung | sit sat | sleep slept | speak spoke spoken | spend spent | stand stood
    steal stole stolen | swim swam swum | take took taken | teach taught | tell told | think thought
    understand understood | wake woke woken | wear wore worn | win won | withdraw withdrew withdrawn
    write wrote written | babysit babysat | bear bore born
""")
# They take a statement as their object.
REPORTING = words("""
    say report agree confirm think believe mention note state decide explain know claim recommend advise suggest
""")
# They take another verb: "likes to swim" and "likes swimming".
GERUND_TAKING = words("like love hate prefer start continue dislike plan want")
CEASING = words("stop quit cease")
# In the perfect they tell of something that still holds.
LASTING = words("be have live work own know stay keep like love want use")
# They add nothing to a wish: "wants to have a garden".
LIGHT = {"want": words("have get"), "prefer": words("use have get")}
# They add nothing before a place: "is (kept) in the shed".
EMPTY_PASSIVES = words("keep locate base hold situate")
