# Word lists for English. They propose no edit; they only forbid.
# Each entry is a regular expression over whole words, in lower case and without punctuation.
format: 1

# Words that claim nothing by themselves.
grammar: >-
  an?|the|this|that|these|those|it|its|itself|there|here|ones?|such|
  i|me|my|we|us|our|you|your|he|him|his|she|her|they|them|their|(my|your|him|her)self|(our|your|them)selves|
  who|whom|whose|which|what|where|when|how|whether|whereby|thereby|thereof|
  be|am|is|are|was|were|been|being|have|has|had|having|do|does|did|done|doing|will|shall|would|not|no|
  and|or|nor|but|as|than|if|so|then|
  of|to|in|into|on|onto|upon|at|by|for|from|with|within|about|over|under|through|via|towards?|among(st)?|
  between|across|throughout|during|around|along|alongside|up|out|down|off|per|s

# Words that say so little that an edit may drop or add one.
light: >-
  mak(es?|ing)|made|tak(es?|ing|en)|took|giv(es?|ing|en)|gave|puts?|putting|gets?|getting|got|go(es|ing)?|
  com(es?|ing)|came|carr(y|ies|ied|ying)|provid(es?|ed|ing)|conduct(s|ed|ing)?|held|us(es?|ed|ing)|
  represents?|constitutes?|express|exists?|existence|located|situated|contained|involv(ed|ing)|concerned|
  concern(s|ing)|regards?|regarding|relat(ed|ing|es|ion)|aimed|intended|called|placed?|find|occurred|
  facts?|matters?|issues?|questions?|subject|things?|something|areas?|fields?|sphere|sector|context|framework|
  connection|respect|terms|basis|levels?|process|situations?|cases?|ways?|manner|means|nature|forms?|part|
  period|time|amount|number|total|territory|purposes?|order|point|people|persons?|beings|together|forward|
  possible|present|like|let|allow|say|well|own|latter|kind|type|sort|activit(y|ies)|effect|side|position|
  favour|accord(ing|ance)|reference|view|course|follows|problem|aspect|any|other|others|either|neither|too|away|against|
  since|while|whilst|speaking|surrounding|event|behalf|capacity|occasion|domain|extent|degree|sum|figure|procedure|
  presented|included|shown|achieved|created|becom(es?|ing)|became|bring(s|ing)?|brought|ahead|someone|quite|really|
  object|subjected|undergo(es|ne)?|underwent|draw|attention|kindly|please|precise|exactly|personally|respective|corresponding|
  pa(y|ys|id|ying)|hold(s|ing)?|suffer(s|ed)?|experienc(ed|ing)|represented|constituted|express(es|ed|ing)|perform(s|ed|ing)?|
  proceed(s|ed)?|possess(es)?|entails?|prov(es?|ed)|arises?|directed|applicable|see|sees|creation|month|duration|places|
  character|characteri[sz]\w+|consists?|consisting|lies|existing|moment|instance|direction|scope|perspective|standpoint|
  designed|undertak\w+|established|receiv(es?|ed)|engag(es?|ed)|relevant|play(s|ed)?|achiev(e|ing)|individual|topic|phenomenon|
  possibility|specifically|provision|stage|items?|disposal|marked|undergoing|representing|finding|calling|importance|said|dear

# Ways to write one thing. Each pattern is replaced before any list is looked at.
spellings:
  "\\bcan't|\\bcannot": can not
  "\\bwon't": will not
  "n't\\b": " not"
  "'ll\\b": " will"
  "'d\\b": " would"
  "'ve\\b": " have"
  "'re\\b": " are"
  "'m\\b": " am"
  "\\blet's": let us
  "\\b(it|that|there|here|he|she|what|who)'s": "\\1 is"
  '(?<=\w\w\w)([iy])z(e[sdr]?|ers|ing|ations?)\b': \1s\2
  '\b(col|fav|hon|lab|neighb|behavi|harb|endeav|hum|rum|vig)or(s|ed|ing|able|hood)?\b': \1our\2
  '\b(cent|theat|fib|lit|kilomet)er(s?)\b': \1re\2
  '\b(def|off|lic)ense': \1ence
  '\bprogram(s?)\b': programme\1
  '\b(mrs?|ms|dr)\.': \1
  "(?<=s)'(?= )": ""
  '\btoo(?=[,.;:!?]|$)': also

# Forms of one word that no ending tells.
irregular: [pay paid payment, buy bought, sell sold sale sales, speak spoke spoken speech, think thought, rise rose risen,
  grow grew grown growth, choose chose chosen choice, lose lost loss, see saw seen, know knew known knowledge, life lives live,
  decide decision decisions, die death dead, say said, meet met, lead led, build built, fall fell fallen, write wrote written,
  begin began begun, feel felt, believe belief, prove proof, succeed success, poor poverty, strong strength, long length]

# What is cut off to tell that two words are forms of one.
endings: i[sz]ations?|i[sz](e[sd]?|ing)|ations?|ions?|ments?|ances?|ences?|ities|ity|ness|ings?|ies|ied|ed|es|ly|al|e|s|y

# Fillers and long ways of saying a short thing. They may come or go, and a word in one is of no kind.
set_phrases:
  - (would|should)(?= (\w+ ){0,2}like)|i would|may i|can i|allow me|let me|(wants?|wish(es)?) to
  - in (actual )?fact|as a matter of fact|indeed|actually|precisely|in reality|as it were|so to speak
  - that is to say|in other words|namely|i e|in (this|that) (respect|regard|connection|context)
  - (so|in order|so as) (that|to)|with a view to|with the (aim|purpose|intention) of|in such a way (as|that)
  - (as|so) far as|in so far as|insofar as|when it comes to|on the (one hand|subject of|part of)
  - as well as|not (only|just|merely)|all the more|at all|first of all|after all|as (soon|long) as|such as
  - even (though|if|when)|rather than|no (longer|more)|any (more|longer)|once|even so|(has|have|had) to do with|much obliged|good will|as a whole|and so on|etc|so far|just as
  - (?<=but )also|to be able to|each other|(my|our|sincere|heartfelt) thanks|can(?= (still )?(recall|remember))|whether or not

# An edit may swap the words of one kind for each other, but may not add or drop a kind.
# Its `stand_ins` may take its place, `may` lets it come or go, and with `once` a sentence need not say it twice.
# Of two that match, the earlier counts.
kinds:
  changes a hedge:
    - {words: "may|might|perhaps|maybe|possibly|potentially|conceivably", stand_ins: "could|possible|can", once: true}
    - {words: "probably|likely|presumably"}
    - {words: "could", stand_ins: "can|might|may|able|unable|possible|impossible|would|managed|liable"}
    - {words: "can|able|unable|capable", stand_ins: "could|may|(im)?possible|possibility|position|(allow|enable|permit|let)(s|ed|d|ing)?|\\w+[ai]ble|manag\\w+|ability|to", once: true}
    - {words: "seems?|seemed|seemingly|appears? to|apparently", stand_ins: "appear\\w*|looks?|sounds?|thinks?|find|impression|strikes"}
    - {words: "allegedly|reportedly|supposedly|so called|(said|thought|believed|reported|rumoured|alleged) to", stand_ins: "alleged|reported|supposed|said|known|called"}
    - words: thinks?|believes?|(i|we) (feel|consider|regard|find|suspect)|(my|our) (\w+ |point of )?(opinion|view|mind)|of the (opinion|view)|as (i|we) see it
      stand_ins: think|believe|see|seems?|view|for (me|us)|to me|convinced|concerned|feels?|considers?
      once: true
    - {words: "in principle|in theory|theoretically", stand_ins: "basically|essentially"}
    - words: propos(es?|ed|ing|als?)|plan(s|ned|ning)|intends?|intention|expect(s|ed)?|promis(es?|ed)|estimat(es?|ed)
      stand_ins: plans?|suggest\w*|mov\w+|tabl\w+|put|aim\w*|means?|want\w*|going|idea|await\w*|anticipat\w+|likely|set|pledg\w+
      once: true
    - {words: "tends? to|tended to", stand_ins: "tendency|usually|generally|often|inclined"}
    - {words: "hopes?|hoped|hopefully|hoping", stand_ins: "trust"}
    - {words: "certainly|undoubtedly|definitely|surely|(no|without) doubt", stand_ins: "indeed|clearly|sure|certain"}
    - {words: "of course|naturally|obviously|clearly|evidently|needless to say", stand_ins: "clear|obvious|without saying|certainly"}
    - {words: "unfortunately|sadly|regrettably|alas", stand_ins: "regret\\w*|afraid|sorry|unfortunate|pity"}
    - {words: "somewhat|slightly|relatively|fairly|partly|partially|to (some|a certain) (extent|degree)|in part", stand_ins: "rather|quite|little|bit|slight"}
    - {words: "almost|nearly|virtually|practically|approximately|roughly|more or less|(about|around|some)(?= (eur |usd )?\\d)", stand_ins: "about|around|close"}
    - {words: "tr(y|ies|ied|ying)|attempt(s|ed|ing)?|(seeks?|seeking|sought)(?= to)|endeavour(s|ed|ing)?", stand_ins: "efforts?|aim\\w*|striv\\w+|bid|work\\w*|want\\w*|intend\\w*"}
  changes a duty:
    - {words: "must|(have|has|had|having) to|obliged|obligation", stand_ins: "needs?|needed|necessary|required?|forced|duty|(is|are) to|can not"}
    - {words: "should|ought", stand_ins: "would|if|(is|are) to|to"}
    - {words: "needs?|needed|necessary|necessity|requires?|required", stand_ins: "must|(have|has|had) to|takes?|calls? for|demands?|essential|unnecessary|oblig\\w+|having to|presuppos\\w+"}
  changes a quantifier:
    - {words: "only|solely|merely|exclusively", stand_ins: "just|alone|simply|until|but|sole|purely"}
    - {words: "all|every|each|every(one|body|thing|where)|entire|whole", stand_ins: "any\\w*|throughout|across|per|both|full\\w*|total\\w*|complete\\w*|overall|always|\\w*wide|daily|annual\\w*|very|a (day|year|month)"}
    - {words: "many|numerous|a lot|lots|(a )?(large|great|high|considerable) (number|deal|many|amount)s?|much|multitude|countless", stand_ins: "far|great\\w*|large\\w*|plenty|very|considerabl\\w+|host|range|often|more"}
    - {words: "most|majority|mostly|mainly|largely|primarily|chiefly|predominantly|to a (large|great) extent", stand_ins: "\\w+est|very|above all|main|extremely|highly|especially|particularly|mainly|essentially"}
    - {words: "some|several|certain|a number of|a few|various|a series of", stand_ins: "an?|any|different|range|particular|others|about|around|something|sometimes"}
    - {words: "few|little|hardly|scarcely|barely|rarely|seldom", stand_ins: "small|not|bit|slightly|somewhat"}
    - {words: "less|fewer", stand_ins: "under|below|lower|not|smaller|reduc\\w+"}
    - {words: "at least", stand_ins: "minimum|less than|or more"}
    - {words: "always|constantly|at all times", stand_ins: "keeps?|ever|every|all|invariably|continu\\w+"}
    - {words: "often|frequently|repeatedly", stand_ins: "many|frequent|again|repeated"}
    - {words: "sometimes|occasionally|at times|from time to time", stand_ins: "some|occasions?"}
    - {words: "usually|generally|normally|typically|in general|as a rule", stand_ins: "general|widely|overall|tends?|whole"}
    - {words: "even", stand_ins: "still|yet|ever|actually|indeed"}
    - {words: "especially|particularly|in particular|above all|notably", stand_ins: "specific\\w*|very|most\\w*|mainly|particular|special|not least|primarily|first"}
    - {words: "very|extremely|highly|hugely", stand_ins: "most|great\\w*|really|quite|much|so|precisely|exactly|vital|crucial|strong\\w*|deep\\w*|huge\\w*|particularly|major|fully|all|real|perfectly"}
  changes the tense:
    - {words: "will|shall|going to", stand_ins: "(is|are|am) (\\w+ )?to|would|let|plans?|set to|due to|want|future|can|\\w+ing", once: true}
    - {words: "would", stand_ins: "could|should|might|to|will|like|want|i \\w+", may: come}
    - {words: "still", stand_ins: "yet|continu\\w+|remain\\w*|even|nevertheless|nonetheless|however|ever|same"}
    - {words: "already", stand_ins: "now|even|early|existing|have|has|had|back|ago|before|previously"}
    - {words: "again", stand_ins: "once|another|more|re\\w+|back|further|new"}
  changes who does what:
    - {words: "you|your", once: true, may: come}
  changes a link:
    - words: >-
        therefore|thus|hence|consequently|accordingly|as a (result|consequence)|why|for th(is|at) reason|
        because|due to|owing to|thanks to|on account of
      stand_ins: so|as|since|given|for|by|with|through|from|then|means?|reasons?|way|in view|on account|result\w*|caus\w+
    - {words: "but|however|yet|nevertheless|nonetheless|although|though|despite|in spite|whereas|on the other hand|on the contrary", stand_ins: "while|whilst|still|even|rather|instead|as well|and|contrast|not"}
    - {words: "also|as well|furthermore|moreover|in addition|additionally|what is more|besides", stand_ins: "too|and|nor|either|even|including|another|other|on top|as well as|both|likewise|further|similarly|plus|alongside"}
    - {words: "if|unless|provided that|providing that|on condition", stand_ins: "whether|should|when|where|without|to|event|case|as long|though|although|until|were|had|while|in order"}
    - {words: "for (example|instance)|e g", stand_ins: "such|like|say|including|example"}

# Within one list, the words of an entry may not give way to those of another.
opposites:
  changes the tense:
    - ['(is|are|am)(?! going to)', 'was|were', 'will|shall']
    - ['has|have', 'had']
    - ['do|does', 'did']
    - ['will|shall', 'would']
    - ['now|today|currently', 'yesterday|previously|formerly', 'tomorrow|soon|later']
  changes a link:
    - ['and', 'or']
    - ['before|prior|earlier|until', 'after|following|later|since', 'during|while']
    - ['if', 'unless', 'because|since']
    - ['until', 'when|once']
  changes a duty:
    - ['demand\w*|insist\w*|requir\w+|order(s|ed)', 'suggest\w*|propos\w+|recommend\w*|invit\w+|hop(e|es|ed)']
  changes who does what:
    - ['i|me|my', 'we|us|our', 'you|your', 'he|him|his', 'she|her', 'they|them|their']
  says the opposite:
    - ['for|in favour|support\w*|back(s|ed|ing)?|welcom\w+|endors\w+', 'against|oppos\w+|reject\w*|condemn\w*|regret\w*']
    - ['accept\w*|approv\w+|adopt\w*|agree\w*', 'reject\w*|refus\w+|declin\w+']
    - ['increas\w+|ris(e|es|en|ing)|rose|rais\w+|grow\w*|grew|expand\w*|boost\w*|up', 'decreas\w+|reduc\w+|fall\w*|fell|lower\w*|cut\w*|declin\w+|drop\w*|shr[iau]nk\w*|down']
    - ['more|above|over|most|maximum', 'less|fewer|below|under|least|minimum']
    - ['strong\w*|strength\w*|tight\w*|strict\w*', 'weak\w*|loos\w+|relax\w*|lax']
    - ['good|better|best|well|improv\w+|positive\w*', 'bad|badly|wors\w+|poor\w*|negative\w*']
    - ['big\w*|large\w*|great\w*|major|high\w*|huge', 'small\w*|minor|low\w*|tiny']
    - ['long\w*', 'short\w*|brief\w*']
    - ['eas(y|ier|ily)|simple\w*', 'hard\w*|difficult\w*|complex']
    - ['fast\w*|quick\w*|rapid\w*|early', 'slow\w*|late']
    - ['begin\w*|began|start\w*|open\w*|first', 'end\w*|stop\w*|finish\w*|clos\w+|last']
    - ['allow\w*|permit\w*|enabl\w+|encourag\w+|promot\w+', 'ban|bans|banned|banning|forbid\w*|prohibit\w*|prevent\w*|hinder\w*']
    - ['win\w*|won|gain\w*|succe\w+|profit\w*', 'los[est]\w*|losing|fail\w*']
    - ['buy\w*|bought|import(s|ed|ing)?|borrow\w*', 'sell\w*|sold|export\w*|lend\w*|lent']
    - ['include\w*|add|adds|added|inside|internal\w*', 'exclud\w+|remov\w+|outside|external\w*']
    - ['new\w*|young\w*|next|future', 'old\w*|previous|past']
    - ['public\w*', 'private\w*']
    - ['rich\w*|expensive', 'poor\w*|cheap\w*']
    - ['true|right|correct', 'false|wrong']
    - ['same|similar\w*', 'differen\w+']
    - ['safe\w*', 'danger\w*|risky']
    - ['compulsory|mandatory|binding', 'voluntary|optional']
    - ['north\w*', 'south\w*', 'east\w*', 'west\w*']

# One word in the place of another may not be that word in another form. Each pair is a pattern, and what
# it becomes.
forms:
  changes the tense: [["e?d$", ""], ["d$", ""], ["e?d$", s], ["d$", s], ["ed$", es], ["ied$", "y"], ["ied$", ies], ["(.)\\1ed$", "\\1"], ["(.)\\1ed$", "\\1s"]]
  says the opposite: [["^(un|in|im|il|ir|dis|mis|non|anti)(?=....)", ""], ["less$", ful]]

# Where an edit begins, a verb of one tense may not give way to a verb of another. After a word in
# `not_after`, what looks like such a verb is a noun or a participle.
tenses:
  verbs:
    - is|are|am|do|does|make|take|give|go|get|hold|pay|carry|bring|\w{2,}[^sui\W]s
    - >-
      was|were|had|did|\w+[^e\W]ed|agreed|came|went|took|gave|made|got|held|paid|brought|said|told|saw|knew|thought|found|
      began|became|grew|rose|fell|left|lost|won|met|led|kept|felt|sent|spent|built|bought|sold|chose|wrote|spoke|ran|stood
  not_after: >-
    an?|the|these|those|my|our|your|his|her|its|their|s|some|many|all|any|no|of|to|in|on|at|by|for|from|with|as|
    be|been|being|is|are|am|was|were|has|have|had|having|not|will|would|can|could|must|should|may|might

# A passive with its agent may come or go only if words change places, or in the place of a `stand_ins`.
passive: {words: '(is|are|was|were|be|been) (\w+ly )?(\w+(ed|en)|made|paid|sent|led|held|told|bought|sold) by', stand_ins: part|from|result|due|given|received|undergone}

articles: the|an?|mr|mrs|ms
# Two words that one of these joins may change places.
coordinators: and|or|nor

# What an assistant says about its work.
chatter:
  - here (is|are) (the|your|an?|my) (\w+ ){0,2}(text|sentence|version|edit|rewrite|translation|revision)s?
  - (edited|revised|rewritten|corrected|improved|updated|original) (text|sentence|version|translation)
  - ^(sure|okay|ok|output|answer|edit|edited|revised|rewrite|translation)|note|as an ai|language model
  - i hope (this|that) helps|let me know|no (changes?|edits?) (\w+ )?(needed|necessary|required|made)|unchanged
  - i (have )?(changed|edited|replaced|removed|rewrote|rewritten|revised)|the sentence|reads (\w+ )?(well|naturally)
