"""Closed-class words and a few present-tense verbs of six languages, glossed so that the English rules can read them.

In each group the first member is the gloss and the rest are its foreign spellings; `-` drops a word.
"""

from factkeep.guard.lexicon import words

_SPANISH = """
    the el la los las | a un una | not no ya_no | never nunca | now ahora ya | and y | or o | but pero | if si
    when cuando | that que | because porque | also también | some algunos algunas a_veces | of de del | in en
    at a_las a_la | to a al | with con | without sin | for para | until hasta | every cada todos_los todas_las
    is es está | are son están | was fue era estaba ha han ayer | costs cuesta cuestan | has tiene tienen | lives vive
    works trabaja | takes toma | starts empieza comienza | ends termina | opens abre | closes cierra | leaves sale
    arrives llega | expires vence caduca | weighs pesa | pays paga | lasts dura | needs necesita | open abierto abierta
    closed cerrado cerrada | 2 dos | 3 tres | 4 cuatro | 5 cinco | 6 seis | 7 siete | 8 ocho | 9 nueve | 10 diez
    12 doce | 15 quince | 20 veinte | 30 treinta | times veces | days días | weeks semanas | months meses | years años
    hours horas | minutes minutos | dollars dólares | percent por_ciento | daily al_día | monthly al_mes por_mes
    in_the_morning por_la_mañana en_la_mañana | in_the_afternoon por_la_tarde en_la_tarde | am de_la_mañana
    pm de_la_tarde | monday lunes | tuesday martes | wednesday miércoles | thursday jueves | friday viernes
    saturday sábado | sunday domingo | january enero | february febrero | march marzo | april abril | may mayo
    june junio | july julio | august agosto | september septiembre | october octubre | november noviembre
    december diciembre
"""
_PORTUGUESE = """
    a um uma | the o a os as | not não já_não | never nunca | now agora | and e | or ou | but mas | if se | when quando
    that que | because porque | also também | some alguns algumas às_vezes | of de do da | in em no na | at às
    with com | without sem | for para | until até | every cada todos_os todas_as | is é está fica | are são estão
    was foi era estava ontem | costs custa | has tem | lives mora vive | works trabalha | takes toma | starts começa
    ends termina | opens abre | closes fecha | leaves sai parte | arrives chega | expires vence expira | weighs pesa
    pays paga | lasts dura | open aberto aberta | closed fechado fechada | 2 dois duas | 3 três | 4 quatro | 5 cinco
    6 seis | 7 sete | 8 oito | 9 nove | 10 dez | 12 doze | 15 quinze | 20 vinte | 30 trinta | times vezes | days dias
    weeks semanas | months meses | years anos | hours horas | minutes minutos | percent por_cento | daily por_dia
    monthly por_mês | monday segunda-feira | tuesday terça-feira | wednesday quarta-feira | thursday quinta-feira
    friday sexta-feira | saturday sábado | sunday domingo | january janeiro | february fevereiro | march março
    april abril | may maio | june junho | july julho | august agosto | september setembro | october outubro
    november novembro | december dezembro
"""
_FRENCH = """
    the le la les l' | a un une | - ne n' | not pas | never jamais | now maintenant désormais | and et | or ou
    but mais | if si s' | when quand lorsque | that que qui qu' | because parce_que car | also aussi
    some certains certaines parfois | of de du des d' | in en dans | at à au | with avec | without sans | for pour
    until jusqu' | every chaque tous_les | is est a_lieu | are sont | was était été hier | costs coûte
    lives habite vit | works travaille | takes prend | starts commence débute | ends finit se_termine | opens ouvre
    closes ferme | leaves part | arrives arrive | expires expire | weighs pèse | pays paie | lasts dure
    open ouvert ouverte | closed fermé fermée | 2 deux | 3 trois | 4 quatre | 5 cinq | 6 six | 7 sept | 8 huit | 10 dix
    12 douze | 15 quinze | 20 vingt | 30 trente | times fois | days jours | weeks semaines | months mois | years ans
    hours heures | percent pour_cent | daily par_jour | monthly par_mois | noon midi | monday lundi | tuesday mardi
    wednesday mercredi | thursday jeudi | friday vendredi | saturday samedi | sunday dimanche | january janvier
    february février | march mars | april avril | may mai | june juin | july juillet | august août | september septembre
    october octobre | november novembre | december décembre
"""
_ITALIAN = """
    the il lo la i gli le l' | a un uno una un' | not non | never mai | now adesso | and e ed | or o | but ma | if se
    when quando | that che | because perché | also anche | some alcuni alcune a_volte | of di del della dell'
    in nel nella | at a al alle | with con | without senza | for per | until fino | every ogni | is è | are sono
    was era stato stata ieri | costs costa | lives abita vive | works lavora | takes prende | starts inizia comincia
    ends finisce | opens apre | closes chiude | leaves parte | arrives arriva | expires scade | weighs pesa | pays paga
    lasts dura | open aperto aperta | closed chiuso chiusa | 2 due | 3 tre | 4 quattro | 5 cinque | 6 sei | 7 sette
    8 otto | 9 nove | 10 dieci | 12 dodici | 15 quindici | 20 venti | 30 trenta | times volte | days giorni
    weeks settimane | months mesi | years anni | hours ore | minutes minuti | percent per_cento | daily al_giorno
    monthly al_mese | monday lunedì | tuesday martedì | wednesday mercoledì | thursday giovedì | friday venerdì
    saturday sabato | sunday domenica | january gennaio | february febbraio | march marzo | april aprile | may maggio
    june giugno | july luglio | august agosto | september settembre | october ottobre | november novembre
    december dicembre
"""
_GERMAN = """
    the der die das den dem | a ein eine einen einem einer | not nicht nicht_mehr kein keine keinen | never nie
    now jetzt nun | and und | or oder | but aber | if wenn falls | that dass | because weil | also auch
    some manche einige manchmal | of von des | in im | at um | on am | with mit | without ohne | for für | until bis
    every jeden jede jedes | is ist findet | - statt | are sind | was war waren wurde wurden gestern
    costs kostet kosten beträgt | lives wohnt lebt | works_at arbeitet_bei | takes nimmt | starts beginnt | ends endet
    opens öffnet | closes schließt | leaves fährt geht | weighs wiegt | pays zahlt | lasts dauert
    needs braucht benötigt | open geöffnet offen | closed geschlossen | due fällig | o'clock uhr | 2 zwei | 3 drei
    4 vier | 5 fünf | 6 sechs | 7 sieben | 8 acht | 9 neun | 10 zehn | 12 zwölf | 15 fünfzehn | 20 zwanzig | 30 dreißig
    times mal | 2_times zweimal | 3_times dreimal | days tage tagen | weeks wochen | months monate monaten
    years jahre jahren | hours stunden | minutes minuten | percent prozent | daily täglich pro_tag
    monthly monatlich pro_monat im_monat | monday montag | tuesday dienstag | wednesday mittwoch | thursday donnerstag
    friday freitag | saturday samstag | sunday sonntag | january januar | february februar | march märz | may mai
    june juni | july juli | october oktober | december dezember
"""
_DUTCH = """
    the de het | a een | not niet niet_meer geen | never nooit | now nu | and en | or of | but maar | if als
    when wanneer | that dat die | because omdat | also ook | some sommige soms | of van | at om | on op | with met
    without zonder | for voor | until tot | every elke iedere | are zijn | was waren werd gisteren | costs kost bedraagt
    lives woont | works_at werkt_bij | takes neemt | starts begint | ends eindigt | opens opent | closes sluit
    leaves vertrekt | expires verloopt | weighs weegt | pays betaalt | lasts duurt | closed gesloten dicht | 2 twee
    3 drie | 4 vier | 5 vijf | 6 zes | 7 zeven | 8 acht | 9 negen | 10 tien | 12 twaalf | 20 twintig | 30 dertig
    times keer | days dagen | weeks weken | months maanden | years jaar | hours uur | minutes minuten | percent procent
    daily per_dag | monthly per_maand | monday maandag | tuesday dinsdag | wednesday woensdag | thursday donderdag
    friday vrijdag | saturday zaterdag | sunday zondag | january januari | february februari | march maart | may mei
    june juni | july juli | august augustus | october oktober
"""
GLOSSES = {"es": _SPANISH, "pt": _PORTUGUESE, "fr": _FRENCH, "it": _ITALIAN, "de": _GERMAN, "nl": _DUTCH}
# Small words that a language spells as English does.
SHARED = {"nl": words("in is"), "de": words("in"), "it": words("in"), "fr": words("a")}
# Alone, these show no foreign language.
ALSO_ENGLISH = words("""
    van met die den war per sale part due car pour era con sin ore ed o e um tot nun mars lo ma de da di non os al ha
    expire arrive nu op com mal mas
""")
