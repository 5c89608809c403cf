"""Words that can replace each other in one sentence without changing its fact. The first stands for its group."""

from factkeep.guard.lexicon import to_first

VERBS = to_first("""
    buy purchase | start begin commence kick_off | end finish conclude wrap_up | need require call_for
    fix repair resolve mend | request ask_for | depend rely | like enjoy be_fond_of | love adore | hate detest
    want wish | live reside | get receive obtain | keep store retain | book reserve | choose select pick opt_for
    help assist | allow permit | forbid prohibit ban | reject decline refuse deny turn_down
    approve authorize authorise | cancel call_off | postpone put_off defer | leave depart | collect pick_up fetch
    call phone ring telephone | tell inform notify | talk speak chat | reply respond | try attempt | show display
    send dispatch | submit hand_in turn_in | delete remove erase | create generate | build construct
    change modify alter | increase raise rise go_up | decrease reduce lower go_down | close shut | stop cease
    quit give_up | happen occur take_place | move relocate | offer provide supply | include contain
    manage oversee supervise | handle deal_with be_responsible_for be_in_charge_of | look_after care_for take_care_of
    check verify | inspect examine | plan intend | think believe reckon | say state mention | recommend suggest advise
    eat consume | exercise work_out | wake wake_up | stay remain | enroll enrol register sign_up | participate take_part
    attend go_to | repay pay_back pay_off | reimburse refund | enable turn_on switch_on activate
    disable turn_off switch_off deactivate | use utilize utilise make_use_of | organize organise arrange
    practice practise | hire recruit | renovate remodel refurbish | expire run_out lapse | return come_back | cycle bike
    find discover | complete fill_in fill_out | have own possess suffer_from | be work_as | save save_up
    donate contribute | fear be_afraid_of be_scared_of be_frightened_of be_terrified_of
    avoid stay_away_from steer_clear_of | work_at work_for be_employed_by be_employed_at
    be_allergic_to have_allergy_to | prefer favor favour | discard throw_away throw_out | seem appear
    vaccinate immunize immunise | install set_up | lend loan | rent lease | cost be_priced_at | study learn
    continue carry_on | remember recall | damage harm | hurt ache | wash launder
    enroll_in enrol_in sign_up_for register_for | deduct subtract | arrive get_in | travel journey | teach instruct
    look_for search_for seek | discuss talk_about | review go_over | watch view | consider think_about
    accompany escort | lose misplace | allocate allot | specialize specialise | prepare get_ready | withdraw take_out
    vacate move_out | warn caution
""")

OTHERS = to_first("""
    big large | small little | short brief concise | quick fast rapid speedy | quickly rapidly | sick ill unwell
    happy glad pleased | unhappy dissatisfied displeased | afraid scared frightened | worried concerned | angry mad
    tired exhausted | cheap inexpensive | expensive costly pricey | easy simple | difficult hard | wrong incorrect
    correct accurate | main primary | advisor adviser | counselor counsellor | whole entire
    mandatory compulsory obligatory required | broken faulty defective | spare extra | quiet silent | smart clever
    old elderly | wealthy rich | near nearby | nearest closest | latest newest | usually normally typically generally
    often frequently | rarely seldom | sometimes occasionally | mostly mainly primarily
    about approximately roughly around approx | almost nearly | only solely exclusively | immediately promptly
    maybe perhaps | very really extremely | every each | until till | under beneath underneath below | over above
    by via | although though | while whilst | when whenever | toward towards | among amongst | and &
    yearly annually annual | maximum max | minimum min | overdue late | free complimentary | abroad overseas
    severe serious | upcoming forthcoming | favorite favourite preferred | color colour | gray grey | center centre
    license licence | program programme | neighbor neighbour | theater theatre | check cheque | tire tyre
    jewelry jewellery | organization organisation | child kid | children kids | doctor physician | vet veterinarian
    lawyer attorney | manager boss supervisor | colleague coworker | customer client | student pupil
    teacher instructor | employee worker | roommate flatmate housemate | baby infant | company firm | shop store
    pharmacy drugstore chemist | apartment flat | house home | garden yard backyard | car automobile vehicle
    bike bicycle | truck lorry | taxi cab | plane airplane aeroplane aircraft | motorcycle motorbike | subway metro
    highway motorway freeway | elevator lift | gasoline petrol | luggage baggage | trip journey | vacation holiday
    trash garbage rubbish | sofa couch | fridge refrigerator | tv television | faucet tap | closet wardrobe
    stove cooker | rug carpet | basement cellar | bathroom restroom washroom | flashlight torch
    stroller pram pushchair | diaper nappy | phone telephone | photo photograph picture | movie film | package parcel
    gift present | medicine medication meds | pill tablet | illness sickness | shot jab injection | vaccine vaccination
    dose dosage | surgery operation | glasses spectacles eyeglasses | ache pain | stomach tummy belly | flu influenza
    physiotherapy physio | exam examination test | class lesson | math maths mathematics | university uni
    term semester | problem issue trouble difficulty | error mistake | answer reply response | information info
    document doc | app application | repository repo | database db | configuration config | production prod
    advertisement ad advert | laboratory lab | price cost | fee charge | salary wage | bill invoice | goal aim objective
    limit cap | help assistance | start beginning | job occupation profession | autumn fall | dinner supper
    drink beverage | cookie biscuit | eggplant aubergine | zucchini courgette | cilantro coriander | shrimp prawn
    candy sweets | pants trousers | sweater jumper | sneakers trainers | booking reservation | permission authorization
    ok okay | postcode zip | surname lastname | cellphone mobile | daycare nursery | rest remainder
    strange odd weird unusual | noise sound | huge enormous massive | mild slight minor | enough sufficient | damp moist
    noisy loud | tidy neat | dirty filthy | busy hectic | nervous anxious | calm relaxed | important essential vital
    suitable appropriate | fragile delicate | previous prior former | following subsequent | fully completely
    seaside coast | forest woods | path trail | stream creek | entrance entry | stairs staircase | sidewalk pavement
    mailbox letterbox postbox | mail post | yogurt yoghurt | takeaway takeout | shipment consignment | cargo freight
    supplier vendor | buyer purchaser | tenant renter | caregiver carer | timetable schedule | grades marks
    refund reimbursement | income earnings | expense expenditure | installment instalment | injury wound
    pediatrician paediatrician | diarrhea diarrhoea | computer pc | pajamas pyjamas | cot crib
""")

# "Has a nut allergy" is "is allergic to nuts".
CONDITIONS = {"allergy": "allergic", "intolerance": "intolerant"}
