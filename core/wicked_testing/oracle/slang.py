"""Everyday speech, and the plain words that a question is rewritten in before it is routed."""

_ANY_STATE = "open|done|closed|finished|completed?|blocked|pass(?:ed|ing)?|fail(?:ed|ing)?|green|red"
# Idioms, and the plain words that the patterns in phrases.py know them by. They read the question's punctuation too.
IDIOMS = (
    (r"^(?:(?:ugh+|argh+|u+m+|welp|wtf|huh|sigh|omg|btw|lol)\b\W*)+", ""),
    (r"\b(how|why|when|where|what)'d\b", r"\1 did"),
    (r"\bwhat (?:(?:do|have|we(?:'ve)?|i(?:'ve)?|got|is|are|already) )+cover(?:ed|ing)?\b", "what tests"),
    (r"\b(?:in the (?:middle|midst) of|(?:half|part|mid) ?way (?:through|done)|half[ -]done)\b", "in progress"),
    (r"\b(?:chok|barf|trip|stumbl)(?:e|es|s|p?ed|p?ing)?(?: up)?(?= (?:on|over)\b)", "failing"),
    (r"\bone (minute|moment|day|run|time)\b(.*)\bthe next(?: \1)?\b", r"sometimes\2"),
    (r"(?<=\w)-wise\b", " wise"),
    (r"\b(tasks?|tickets?|todos?)\b(.*)\b(?:get|got|gotten) through\b", r"\1\2done"),
    (r"\b(?:fail\w*|die[ds]?|end\w*) (?:with|in) an? (error|crash|timeout)\b", r"\1"),
    (r"^(?!.*\b(?:tasks?|tickets?|todos?|work)\b)(.*)\bnot (?:yet )?(?:finish|complet)\w*", r"\1running"),
    (r"\b(?:is|are|'s) (?:due )?in (?:an?|\d+) (?:minute|hour|day|week)s?\b", "is soon"),
    # "One" as a pronoun is no count.
    (r"\b(an? \w+|the (?!last|latest|top)\w+) one\b", r"\1 test"),
    (r"(?<!last )(?<!top )\bone of\b", "among"),
    (r"\b(last \w+) times (?:we|i|you) ran\b", r"\1 runs of"),
    (r"\btodos\b(?=.*\b(?:whatever|any|regardless of) stat)", "tasks"),
    (r"\bfor (?:the |my |our )?(?:retro\w*|stand-?up|meeting|boss|manager|demo|client|slides|newsletter)\b", ""),
    # A request to act may follow a remark.
    (r"^.*[,;.!] (?:so |just |please )*(?=(?:delete|remove|wipe|purge|fix|re-?run|retry) (?:the|all|them|it|_s_))", ""),
    # A status that is named only to be waived is no filter.
    (rf"(?:[,(]|\bwhether\b)(?: ?(?:whether|they are|they're))* ?(?:{_ANY_STATE}) or (?:not|otherwise)\b", " "),
    (rf"(?<=tasks) (?:{_ANY_STATE}) or (?:not|otherwise)\b|\b(?:regardless of|whatever the|in any) status\b", " "),
)
# Plain words that those patterns know, and the other ways of saying each. Earlier entries are applied first.
SYNONYMS = {
    # Shorthand.
    "what": (r"wat|wot|wht"),
    "why": (r"y(?= (?:did|is|does))|how come|what gives|any (?:idea|clue)s? why|what for"),
    "are": (r"r(?= )"),
    "you": (r"u|ya"),
    "now": (r"atm|rn|at the mo(?:ment|minute)?|as (?:it|things) stands?|these days"),
    "or not": (r"or (?:nah|nope|no|what)"),
    "project": (
        r"proj"
        r"|repo(?= (?:was|did|am|were|have))"
    ),
    "database": (r"data ?(?:base|store)"),
    "version": (r"rev|ver|v(?= is)"),
    "schema": (r"(?:db|database|ledger|table) (?:layout|format|structure)"),
    "show": (
        r"(?:chuck|throw|toss|hit|shoot|send|run|walk|talk|take) me(?: through| with)?|(?:rattle|reel) off|spit out"
        r"|(?:run|scroll|go)(?: back)? through|lemme see|lay out"
    ),
    # Requests to act.
    "delete": (r"nuke|get rid of|scrap|erase|zap|^(?:bin|trash|ditch|chuck out|throw (?:out|away))"),
    "execute": (r"^(?:kick off|fire (?:off|up)|spin up|launch|trigger)"),
    # Tests that were changed to suit the code.
    "weakened": (
        r"(?:fudg|nerf|rigg|doctor|massag|neuter|gutt|defang|dilut|fiddl)(?:e|es|ed|ing)?|(?:dumb"
        r"|ton)\w+ (?:\w+ ){0,2}down|lower\w* the bar|cook\w* the books|paper\w* over|gam(?:e|ing) the"
        r"|mad?k?e (?:\w+ ){0,2}(?:easier|(?:more )?lenient|less strict)|(?:bogus|phon[ey]+|hollow|unearned|sus"
        r"|fishy|dishonest) (?:greens?|pass\w*|fix\w*)|(?:rip|strip|took|tak)\w* out (?:\w+ )?(?:assertions?|checks)"
        r"|sw[e]+pt? (?:\w+ )?under the (?:rug|carpet)"
        r"|(?:got|gotten|became|been made) (?:easier|softer|looser|weaker|laxer)|(?<=\w )(?:delet|remov|dropp?"
        r"|comment)\w* (?:out )?(?:the |an? |any |some )?(?:assertions?|checks?)"
    ),
    "edited": (r"(?:mess|tinker|monkey|muck)\w* (?:about |around )?with|adjusted|reworded|bent|hacked"),
    # Flakiness.
    "flaky": (
        r"coin[ -]?(?:toss|flip)\w*|toss[ -]up|temperamental|moody|fickle|finicky|erratic\w*|jittery|twitchy"
        r"|wobbl\w+|dodgy|wonky|shaky|iffy|janky|brittle|fragile|spotty|patchy|sketchy|volatile|flicker\w*|heisen\w+"
        r"|yo[ -]?yo\w*|see[ -]?saw\w*|ping[ -]?pong\w*|oscillat\w+|hit[ -](?:and|or)[ -]miss|hot and cold|cr(?:y"
        r"|ies|ying) wolf|(?:does not |not )?mak\w+ up (?:its|their) minds?|chang\w+ (?:its|their) minds?"
        r"|(?:does not) decide|(?:comes?|coming) and go(?:es|ing)?|off and on|up and down|all over the (?:place"
        r"|shop)|now and (?:then|again)|every (?:so often|other (?:run|time))|half the time|(?:for )?no (?:good "
        r"|apparent )?reason|when (?:it|they) feels? like it|roll of the dice|crapshoot|roulette|false alarms?"
        r"|(?:bounc|swing|switch|toggl)\w+ between|flukes?"
        r"|flip[ -]?flop\w*|stars align|luck of the draw|on a good day|by (?:luck|chance)|on a whim|mood swings?"
        r"|mind of (?:its|their) own|jekyll and hyde|squirrell?y|flighty|glitchy|skittish|capricious|unsteady"
        r"|wishy[ -]washy|dicey|noisy"
        r"|depending on (?:the |its |their )?(?:weather|mood|day|wind|moon|phase of the moon)"
        r"|flappy|flippy|flaking out|(?:does not|not) (?:rely|count|depend) on|(?:different|varying|changing"
        r"|conflicting) (?:answers?|verdicts?)|var(?:y|ies) (?:from|between)|(?:pass\w*|green) (?:consistently"
        r"|reliably|every time)|(?:consistently|reliably) pass\w*"
        r"|(?:pass\w*|green) (?:and )?(?:then )?(?:fail\w*|red) with(?: no|out(?: any)?) (?:code )?changes?"
        r"|on[ -]again,? off[ -]again|(?:needs?|takes?|requires?) (?:an? |\w+ )?(?:retr(?:y|ies)|re-?runs?"
        r"|second (?:go|try))"
    ),
    "reliable": (r"dependable|trustworthy|(?<=i )(?:trust|rely on)|(?<=we )(?:trust|rely on)"),
    # Regressions.
    "regressed": (
        r"(?:go|goes|gone|went|going|slid|slipped|steps?) (?:backwards?|downhill)|backslid\w*|relapsed?"
        r"|deteriorat\w+|degraded|(?:taken|took|take) a (?:turn|nosedive|dive)|(?:freshly|just|recently) (?:broken?"
        r"|went red)|fresh (?:breakages?|failures?)|worse than"
    ),
    "went red": (
        r"(?:go|goes|gone|went|turned) (?:south|sour|bad|sideways|pear[ -]shaped|belly[ -]up|haywire|kaput"
        r"|off the rails|to pot)|flipped (?:to )?red"
    ),
    # How a run ended.
    "failed": (
        r"bomb(?:ed|s)?(?: out)?|tank(?:ed)?|flop(?:ped)?|flunk(?:ed)?|f[ae]ll(?:en)? (?:over|apart|down|flat)"
        r"|(?:crap|conk)(?:p?ed)? out|(?:keel)(?:ed)? over|bit(?:e|ten)? the dust|bl(?:ew|own?) up|explode[ds]?"
        r"|died?|croak(?:ed)?|(?:pack)(?:ed)? (?:in|up)|came a cropper|face[ -]?plant(?:ed)?"
        r"|(?:did not) make it(?: through)?"
        r"|(?:go|went|gone) (?:bang|boom|pop|splat)|(?:go|gone) wrong|ate it|bit it|bought the farm"
        r"|went up in (?:smoke|flames)|(?:shit|shat|wet) the bed|crashed and burned|bailed|choked|barfed|puked"
        r"|fizzled|struck out"
        r"|g[ia]ves? up|gave out"
    ),
    "failing": (
        r"(?:act|play|blow)(?:ing|s) up|fall(?:ing|s) over|bombing|tanking|dying|misbehav\w+|borked|hosed|knackered"
        r"|kaput|toast|on fire|on the (?:blink|fritz)|unhappy|angry|grumpy|upset|in the red"
    ),
    "failures": (r"casualties|breakages?|reds|duds|wreckage|carnage|blow[ -]?ups"),
    "passed": (
        r"ma[dk]e it(?: through)?(?! (?:pass|green|fail))|(?:sail|g[eo]t|go|went"
        r"|c[ao]me)(?:ed)? through(?: clean\w*)?|survived?|(?:came?|come) back clean|aced"
    ),
    "passing runs": (r"greens|(?:clean|good) runs"),
    "passing": (r"behaving(?: itself| themselves)?|in the clear|hunky[ -]dory|tickety[ -]boo"),
    "result": (
        r"thumbs[ -](?:up|down)|any (?:joy|luck|good)|ya?ea?y? or nay|(?:turn|pan|shake|work|come)(?:ed)? out(?=\W*$"
        r"| last)"
        r"|standing|yes or not?"
    ),
    "running": (
        r"(?:chugging|churning|ticking|grinding|plugging|whirring)(?: along| away)?|still (?:cooking|spinning|at it)"
        r"|mid[ -]?(?:run|flight)"
        r"|in the oven|on the boil"
        r"|(?:currently|now) going(?! on)|going (?:right )?now"
    ),
    "inconclusive": (
        r"(?:does not|could not) (?:tell|say)(?: either way)?|undecided|ambiguous|undetermined|no clear \w+"
        r"|up in the air"
    ),
    "partial": (r"half[ -](?:passed|worked|passing|pass)|part(?:ly|way) (?:passed|worked|through)|partials"),
    "broke": (r"(?:knocked|took) out(?= _s_)|wrecked|ruined|clobbered"),
    "executions": (r"(?<=\d )(?:goes|tries|outings|spins)"),
    "scenarios": (
        r"inventory|roster|line[ -]?up|catalog(?:ue)?|on the menu"
        r"|(?:which|what) (?:flows|features|journeys|areas|things) (?:are|do) we (?:test|cover|check)\w*|(?:all the"
        r"|what|which) checks(?= (?:we|do|are there|exist))"
    ),
    "ran": (r"been running"),
    # The cause of a failure.
    "error output": (r"(?:stack|back) ?traces?|tracebacks?|post[ -]?mortem|autopsy|gory details"),
    "why failed": (
        r"what (?:is |was )?(?:eating|killed|killing|sank|sunk|tripped|tripping|bugging|ails|ailing|up with"
        r"|the (?:matter|problem|deal|trouble|issue) with)(?= (?:the )?_s_)|(?:complain|moan|whing|whin|yell|scream"
        r"|grip)\w+ about"
        r"|what is (?:the|its) (?:beef|damage|excuse|gripe) with(?= _s_)|what (?:tripped up|took down|brought down"
        r"|did in|derailed|upset|got)(?= _s_)"
        r"|(?:failing|upset|sad|mad|cross) about"
        r"|what is it this time|what now(?=\W*$)"
    ),
    # Time taken.
    "slow": (
        r"hog\w*(?: the clock)?|time[ -](?:sinks?|hogs?|sucks?|wasters?)|drag(?:s|ging)?(?: on| their (?:feet"
        r"|heels))?|crawl\w*|glacial\w*|snails?|molasses|laggards?|slow ?pokes?|dawdl\w+|an (?:age|eternity)"
        r"|(?:their|its) (?:sweet )?time|wall[ -]?clock|heaviest|lengthiest|(?:eat|chew|burn|soak|wast"
        r"|suck)\w* (?:\w+ ){0,4}(?:time|minutes|clock)|(?:minutes|seconds) go\w*|long poles?|holding (?:us|things"
        r"|everything|the suite) up|takes? (?:a while|all day)"
        r"|bog\w+|pok(?:y|ey|ier|iest)|donkey'?s years|yonks|long waits?|wait\w* (?:on|for) (?:the )?(?:most"
        r"|longest)|tortoises?|plod\w*|lag(?:s|ging|gy|giest)|draggiest|chew\w* up"
    ),
    # Scenarios without a run.
    "never run": (
        r"(?:gather|collect)\w+ dust|(?:never|not) (?:\w+ )?seen? (?:the light of day|daylight|(?:any )?action"
        r"|a (?:single )?run)|on the shelf|(?:sit\w*|sat|lying) (?:\w+ )?idle|dormant|untouched|untried|neglected"
        r"|(?:await|wait)\w+ (?:\w+ ){0,2}(?:first|maiden) \w+|(?:never|not|nobody|no one"
        r"|yet to) (?:\w+ ){0,2}(?:bothered(?: to)?|(?:got(?:ten)?|get) a?round to|pressed go on) ?(?:run\w*)?"
        r"|(?:never|not|yet to) (?:\w+ )?(?:had|have|got|given) a (?:single )?(?:run|go|spin|whirl)"
        r"|never (?:\w+ )?(?:fired|used)"
        r"|(?:forg[eo]t\w*|neglected|failed) to run|(?:zero|no) (?:mileage|miles)|lack\w* (?:any |a )?(?:runs?"
        r"|history|results)|missing (?:any |a )?runs?|never (?:been )?(?:touched|picked up|taken for a spin)|virgin"
        r"|only on paper|on paper only"
    ),
    # Overviews.
    "health": (
        r"(?:vibe|pulse|temperature|sanity|gut)[ -]check|vibes?|lay of the land|state of (?:play|the union|affairs)"
        r"|(?:good|decent|bad|what) nick|bird'?s?[ -]eye(?: view)?|score ?(?:card|board)|report card|sit[ -]?rep"
        r"|ship[ -]?shape|go[ /]no[ -]go|green[ -]light|bottom line|how (?:bad|screwed|cooked)|nervous|sleep (?:easy"
        r"|well)|good to go"
        r"|dumpster fire|train ?wreck|a mess|in trouble|smoke signals|weather report|confiden\w+|panic\w*"
        r"|(?:shipp|releas|deploy|merge)able|ready for (?:prime ?time|prod\w*|launch)"
        r"|(?:go|get) out the door"
    ),
    "doing": (r"(?:holding|shaping|bearing) up|getting (?:on|along)|coming along"),
    "recap": (
        r"fill (?:me|us) in|(?:bring|get) (?:me|us) up to (?:speed|date)|(?:catch|clue|loop) (?:me|us) (?:up|in)"
        r"|brief me|catch[ -]up|round[ -]?up|goings[ -]on|went down|highlights|what have (?:i|we) missed|(?:get"
        r"|got) up to|been doing"
        r"|went on|occurred|transpired|what is been cooking"
        r"|been up to|action(?=\W*$)|happenings|developments|doings"
        r"|noteworthy|of note|newsworthy"
        r"|go(?:ing|ne) on"
    ),
    "summary": (
        r"low[ -]?down|skinny|scoop|gist|debrief|wrap[ -]up(?= of| for)"
        r"|in a nutshell|in review|in brief|at a glance|cliff'?s? ?notes|headlines?|short version|synopsis|snapshot"
        r"|one[ -]liner|tl ?dr(?= (?:of|for|on) (?:yesterday|today|this|last))"
        r"|sum(?:ming)? up"
    ),
    "history": (r"track record|timeline|past form"),
    "verdicts": (
        r"sign[ -]offs?|signed off|decisions|judge?ment calls|calls(?= (?:did|has|have|were|made))"
        r"|pass[/ ]fail calls"
    ),
    "reviewer": (r"judge|grader"),
    "strategy": (
        r"game ?plan|plan of attack|playbook|(?:test|testing|qa) (?:philosophy|roadmap|blueprint)|how (?:are|do"
        r"|did) we (?:meant|supposed|going|intend\w*|decide|agree) to (?:be )?test\w*|(?:go|going) about testing"
        r"|how (?:did )?we (?:said|say|agreed|decided|planned|intend|want)(?: we'd| we would| to)? test|(?:thinking"
        r"|idea|philosophy|method\w*) (?:on|for|behind) testing|qa (?:plan|approach)"
        r"|(?:angle|take|stance|policy|tack) (?:on|for) testing"
        r"|how (?:do|are) we approach\w* testing"
        r"|how (?:were|was) (?:we|i) (?:meant|supposed|going) to test"
        r"|how (?:are|do) we (?:tackl|handl)\w+ testing"
    ),
    # Tasks.
    "tasks": (r"chores?|action items?|(?<!across )the (?:task )?board|kanban|punch ?list|on the docket"),
    "tasks not started": (
        r"(?:nobody|no one) (?:has )?(?:picked up|started|claimed)|not (?:been )?picked up|up for grabs|unclaimed"
        r"|waiting to be (?:picked up|started|done)"
        r"|loose ends|hanging over (?:us|me)|(?:yet|still) to be (?:done|finished|tackled)|on (?:my|our) plate"
        r"|in the queue|queued up|on deck|up next"
        r"|not (?:got|gotten) (?:a?round )?to(?! run)"
        r"|left on (?:the|my|our) (?:list|plate)"
        r"|(?:left|remains?|needs?) to be done"
    ),
    "tasks done": (
        r"(?:tick|cross|check|knock|polish)ed off|wrapped up|done and dusted|in the bag|put to bed"
        r"|(?<=what )(?:have|did) (?:we|i) (?:already )?(?:finish|complete|close)\w*|(?<=what )(?:got|is been"
        r"|has been) (?:finished|completed)"
    ),
    "tasks blocked": (
        r"(?:waiting|hung up) on \w+|in limbo|parked|roadblock\w*|at a standstill|on ice"
        r"|does not (?:move|proceed|progress)|going nowhere|not moving|jammed|gridlocked"
        r"|stuck in the mud|dead in the water"
    ),
    "in progress": (
        r"on the go|in the works|under way|being (?:tackled|handled|done)"
        r"|being worked(?: on)?"
        r"|in the thick of|knee[ -]deep in"
    ),
    "big": (
        r"chunky|hefty|huge|bloated|beefy|fat|massive"
        r"|full(?= is)"
    ),
    "count": (r"head ?count|tally|tallies|census"),
    "latest": (r"freshest|le(?:ft|ave) off"),
}
# Words that carry tone and nothing else.
FILLER = (
    "across the board|"
    "in order(?! to)|in total|in general|in particular|in full|in detail|in short|for real|for sure|of late|"
    "mate|dude|bro|buddy|pal|folks|guys|cheers|ta|thx|ty|kinda|sorta|bloody|damn|darn|freaking|flipping heck|blimey"
    "|the (?:heck|hell)|on earth|honestly|literally|frankly|roughly|actually|exactly|asap|tbh|fyi|innit|eh|oi|sorry"
    "|quick (?:q|one|question)|real quick|out of (?:curiosity|interest)|(?:good )?(?:morning|afternoon)(?=[,!])"
    "|if you (?:can|could|would|do not mind)|when you get a (?:sec|chance|minute)"
)
