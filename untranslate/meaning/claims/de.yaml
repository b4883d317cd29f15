# Word lists for German. They propose no edit; they only forbid. en.yaml explains each list.
# Write "ss" for "ß": `spellings` has replaced it before any list is looked at.
format: 1

grammar: >-
  der|die|das|de[mns]|dessen|deren|denen|ein(e[mnrs]?)?|dies(e[mnrs]?)?|jene[mnrs]?|solche[mnrs]?|welche[mnrs]?|es|man|sich|hier|
  ich|mich|mir|wir|uns|du|dich|dir|euch|er|ihn|ihm|sie|ihnen|(mein|dein|sein|ihr|unser|eur)(e[mnrs]?)?|wer|was|wo|wie|ob|
  bin|ist|sind|war|waren|gewesen|sei|seien|wären?|haben?|hat|hatten?|hätten?|gehabt|werden?|wird|wurden?|würden?|(ge)?worden|
  nicht|kein(e[mnrs]?)?|und|oder|sowie|aber|als|dass|wenn|so|dann|um|
  von|vom|zu|zum|zur|in|im|ins|an|am|ans|auf|aus|bei|beim|mit|für|über|unter|durch|nach|vor|zwischen|innerhalb|ab|
  (da|dar|wo|wor|hier)(an|auf|aus|bei|durch|für|in|mit|über|von|zu)

light: >-
  mach(en?|t|ten?)|gemacht|(vor)?nehmen?|(vor)?nimmt|(vor)?genommen|geben?|gibt|gegeben|bring(en?|t)|gebracht|komm(en?|t)|gekommen|
  (durch)?führ(en?|t)|(durch)?geführt|(dar)?stell(en?|t)|dar|leist(en?|et)|geleistet|treffen?|trifft|getroffen|erfolg(en|t|te)|
  find(en?|et)|handelt|geht|(an)?betrifft|angeht|anbelangt|betreffend(e[mnrs]?)?|bezüglich|hinsichtlich|seitens|seiten|
  tatsache|frage|sache|thema|bereich|gebiet|rahmen|zusammenhang|hinsicht|hinblick|bezug|grundlage|ebene|prozess|fall|falle|
  art|weise|form|zeit|zeitraum|zeitpunkt|jahre?|anzahl|zahl|zweck|ausdruck|lage|möglich|lassen|gestatten|erlauben|sagen|eigentlich

spellings:
  ß: ss
  '\bin bezug\b': in Bezug

irregular: [entscheiden entschieden entscheidung, beschliessen beschluss beschlossen, helfen hilfe hilft geholfen,
  sprechen spricht gesprochen gespräch, beitragen beitrag beiträgt, vorschlagen vorschlag vorschläge vorgeschlagen,
  anwenden anwendung angewandt, verlieren verlust verloren, schützen schutz geschützt, wählen wahl gewählt]

endings: ungen|ung|heit|keit|lich|isch|ern|ten|en|em|er|es|te|et|e|n|s|t
# A word is akin to any that holds it: "Schutz" to "Verbraucherschutz", "prüfen" to "geprüft".
compounds: true

set_phrases:
  - möchten?|würden? gerne?|gestatten sie mir|erlauben sie mir|lassen sie mich|darf ich
  - in der tat|tatsächlich|sozusagen|gewissermassen|das heisst|mit anderen worten|nämlich|in diesem zusammenhang
  - nicht nur|sondern auch|sowohl|als auch|auch wenn|nicht mehr|vor allem anderen|alles in allem|und so weiter|usw

kinds:
  changes a hedge:
    - {words: "vielleicht|möglicherweise|eventuell|womöglich|unter umständen", stand_ins: "könnten?|mag"}
    - {words: "wahrscheinlich|vermutlich|voraussichtlich|wohl|dürften?"}
    - {words: "könnten?", stand_ins: "möglich|vielleicht"}
    - {words: "kann|können|konnten?|in der lage|imstande", stand_ins: "\\w*möglich\\w*|lässt|lassen|\\w+bar"}
    - {words: "scheint|scheinen|schien|anscheinend|offenbar", stand_ins: "erschein\\w+|wirk\\w+|eindruck"}
    - {words: "angeblich\\w*|mutmasslich\\w*|so ?genannte[mnrs]?"}
    - words: (ich|wir) (denken?|glauben?|meinen?|finden?)|(denken?|glauben?|meinen?|finden?) (ich|wir)|(meiner|unserer|der) (meinung|ansicht|auffassung)|(meines|unseres) erachtens
      stand_ins: halten?|sicht|augen|überzeugt
    - {words: "hoffen?|hofft|hoffentlich", stand_ins: "hoffnung"}
    - {words: "sicherlich|gewiss|zweifellos|ohne zweifel", stand_ins: "sicher|bestimmt"}
    - {words: "natürlich|selbstverständlich|offensichtlich", stand_ins: "klar|freilich"}
    - {words: "leider|bedauerlicherweise", stand_ins: "bedau\\w+"}
    - {words: "teilweise|zum teil|relativ|ziemlich|einigermassen", stand_ins: "recht|etwas|teils"}
    - {words: "fast|nahezu|beinahe|etwa|ungefähr|rund|circa", stand_ins: "praktisch|beispiel\\w*"}
    - {words: "versuch(en?|t|ten?)", stand_ins: "bemüh\\w+|versuch"}
  changes a duty:
    - {words: "muss|müssen|mussten?|verpflichtet", stand_ins: "notwendig|nötig|erforderlich|gilt|zu"}
    - {words: "sollten?|müssten?"}
    - {words: "soll|sollen", stand_ins: "ziel|um|zu"}
    - {words: "darf|dürfen|durften?", stand_ins: "erlaubt|gestattet|zulässig"}
    - {words: "(notwendig|nötig|erforderlich)(e[mnrs]?)?|brauch(en?|t)|benötig(en?|t)", stand_ins: "muss|müssen|bedarf|notwendigkeit"}
  changes a quantifier:
    - {words: "nur|lediglich|bloss|ausschliesslich", stand_ins: "allein|erst|einzig"}
    - {words: "besonders|insbesondere|vor allem|namentlich", stand_ins: "gerade|speziell|zumal"}
    - {words: "(alle|jede|sämtliche|gesamte|ganze)[mnrs]?", stand_ins: "überall|\\w+weit|täglich|jährlich"}
    - {words: "viel|(viele|zahlreiche)[mnrs]?|vielzahl|grosse (an)?zahl", stand_ins: "weit|erheblich"}
    - {words: "meisten?|meistens|mehrheit|überwiegend|hauptsächlich|grösstenteils"}
    - {words: "(einige|manche|mehrere|gewisse|bestimmte)[mnrs]?|reihe von|ein paar", stand_ins: "verschiedene[mnrs]?"}
    - {words: "wenig|wenige[mn]?|kaum|selten", stand_ins: "gering\\w*"}
    - {words: "mindestens|zumindest|wenigstens"}
    - {words: "immer|stets|ständig", stand_ins: "zunehmend|jederzeit"}
    - {words: "oft|oftmals|häufig|vielfach"}
    - {words: "manchmal|gelegentlich|mitunter|bisweilen|zuweilen"}
    - {words: "normalerweise|gewöhnlich|in der regel|im allgemeinen", stand_ins: "meist|generell"}
    - {words: "sogar", stand_ins: "selbst|gar|auch"}
    - {words: "sehr|äusserst|überaus|höchst", stand_ins: "ganz|gross\\w*|hoch\\w*|ausserordentlich"}
  changes the tense:
    - {words: "noch|weiterhin|nach wie vor", stand_ins: "weiter|bislang|bisher|erneut"}
    - {words: "schon|bereits", stand_ins: "längst"}
    - {words: "wieder|erneut|nochmals|abermals", stand_ins: "noch einmal|wieder\\w+"}
    - {words: "würden?|wären?|hätten?", stand_ins: "könnten?|sollten?|käme|gäbe|ginge"}
  changes a link:
    - words: daher|deshalb|deswegen|darum|somit|folglich|also|aus diesem grunde?|weil|denn|wegen|aufgrund|infolge|dank
      stand_ins: da|so|damit|dadurch|durch|angesichts
    - {words: "aber|jedoch|doch|allerdings|dennoch|trotzdem|obwohl|obgleich|trotz|hingegen|dagegen|andererseits", stand_ins: "während|sondern|zwar"}
    - {words: "auch|ebenfalls|ausserdem|zudem|ferner|darüber hinaus|des weiteren|überdies", stand_ins: "und|sowie|ebenso|zusätzlich"}
    - {words: "wenn|falls|sofern|vorausgesetzt|es sei denn", stand_ins: "bei|ob|falle?|sollten?|ohne"}
    - {words: "zum beispiel|beispielsweise|z b", stand_ins: "etwa|wie"}

opposites:
  changes the tense:
    - ['ist|sind|bin', 'war|waren']
    - ['hat|haben?', 'hatten?']
    - ['wird|werden?', 'wurden?']
    - ['muss|müssen|kann|können|will|wollen|darf|dürfen', 'mussten?|konnten?|wollten?|durften?']
    - ['jetzt|heute|derzeit|nun', 'gestern|damals|früher', 'morgen|bald|später|künftig']
  changes a link:
    - ['und|sowie', 'oder']
    - ['vor|bevor|bis', 'nach|nachdem|seit', 'während']
    - ['wenn|falls', 'weil|da']
  changes who does what:
    - ['ich|mich|mir|meine?[mn]?', 'wir|uns|unser(e[mn]?)?', 'er|ihn|ihm', 'sie|ihnen']
  says the opposite:
    - ['für|dafür|unterstütz\w+|befürwort\w+|begrüss\w+', 'gegen|dagegen|ablehn\w+|abgelehnt|verurteil\w+|bedauer\w*']
    - ['an(ge)?n[eo]\w+|zu(ge)?stimm\w+|billig\w+', 'ab(ge)?lehn\w+|verweiger\w+']
    - ['erhöh\w+|(ge)?st[ei]+g\w*|wachs\w+|wächst|zunahme|anstieg', '(ge)?s[eiu]nk\w+|verringer\w+|kürz\w+|rückgang|abnahme']
    - ['mehr|über|höchstens', 'weniger|unter|mindestens']
    - ['(ver)?st[aä]rk\w*|streng\w*', '(ge)?schw[aä]ch\w*|locker\w*']
    - ['gut\w*|(ver)?besser\w*|beste\w*|positiv\w*', '(ver)?schlecht\w*|negativ\w*']
    - ['gr[oö]ss\w*|hoch|h[oö]he\w*', 'klein\w*|gering\w*|niedrig\w*']
    - ['l[aä]ng\w*', 'k[uü]rz\w*']
    - ['leicht\w*|einfach\w*', 'schwer\w*|schwierig\w*']
    - ['schnell\w*|rasch\w*|früh\w*', 'langsam\w*|spät\w*']
    - ['beg[aio]nn\w*|anfang\w*|erste\w*', '(be)?ende\w*|letzte\w*']
    - ['erlaub\w+|gestatt\w+|förder\w+', 'verb[io]e?t\w*|untersag\w+|verhinder\w+']
    - ['gew[aio]nn\w*|erfolg\w*', 'verl[io]e?r\w*|verlust\w*|(ge)?scheiter\w+']
    - ['(ge)?kauf\w*|einfuhr\w*|import\w*', 'verkauf\w*|ausfuhr\w*|export\w*']
    - ['neu\w*|nächste\w*', 'alte?[mnrs]?|vorige\w*|vergangene\w*']
    - ['öffentlich\w*', 'privat\w*']
    - ['reich(e[mnrs]?)?|teuer|teure\w*', 'arm(e[mnrs]?)?|billig\w*']
    - ['richtig\w*|wahr', 'falsch\w*']
    - ['verbindlich\w*|obligatorisch\w*', 'freiwillig\w*']
    - ['n[oö]rd\w*', 'süd\w*', '[oö]st(en|lich\w*)', 'west(en|lich\w*)']

forms:
  changes the tense: [["te$", t], ["ten$", en], ["te$", e], ["ete$", et]]
  says the opposite: [["^(un|in|il|ir|miss|nicht|anti)(?=....)", ""], ["los(e[mnrs]?)?$", "voll\\1"]]

articles: der|die|das|de[mns]|ein(e[mnrs]?)?|herrn?|frau
coordinators: und|oder|sowie

chatter:
  - hier (ist|sind|folgt) (der|die|das|ihr|ihre|eine?) (\w+ ){0,2}(text|satz|fassung|version|übersetzung)
  - (überarbeitete|korrigierte|verbesserte|lektorierte|ursprüngliche)[nrs]? (text|satz|fassung|version)
  - ^(gerne?|klar|okay|ok|antwort|ausgabe|übersetzung|sure)|hinweis|anmerkung|als ki|sprachmodell|here is
  - ich hoffe das hilft|keine änderung(en)? (nötig|notwendig|erforderlich)|unverändert|der satz
