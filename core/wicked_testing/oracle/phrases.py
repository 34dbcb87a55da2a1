"""How people put things, as patterns that stay text until the router needs one.

They read a lower-case question in which _s_ stands for the scenario, _p_ for the project, _t_ for the dates and _n_
for the count.
"""

ACT = (
    "^(?:(?:please|pls|hey|ok|now|just|go|and|lets|(?:can|could|would|will) (?:you|we|i)|i (?:want|need|would like)"
    "(?: you)? to|help me) )*(?:(?:re-?)?run(?! (?:history|counts?|logs?|status|times?|durations?"
    "|results?))|delete|remove"
    "|drop|purge|prune|clear|clean|wipe|reset|fix|repair|create|add|write|generate|make|execute|retry|start|stop|kill"
    "|cancel|mark|set|update(?! me| on)|edit|change|rename|close|skip|disable|enable|quarantine|install|deploy|migrate"
    "|upgrade|export|send|email|assign|archive|speed up|insert|truncate|select|unblock|approve"
    "|commit|push|draft|define)"
)
OUT_OF_REACH = (
    "how (?:do|can|should|would|could) (?:i|you|one)|how (?:can|should|do) we(?! look| stand)|how to|what is an?"
    "|what does .* mean|(?:on|in) ci|difference between|who(?! weakened)|whose|coverage|covered|best"
    "|will .* (?:pass|fail)"
    "|tomorrow|next (?:week|month|run)|predict|branch|cost|memory|cpu|fastest|quickest|shortest|oldest|earliest"
    "|except|excluding|other than|apart from|(?:and|then) (?:delete|remove|fix|re-?run|retry)"
    "|should (?:i|we) (?:use|write)"
    "|(?:since|after) (?:the |my |our )?(?:last |latest )?(?:release|deploy|commit|merge)"
    r"|(?:my|the|our) (?:code|app|site|query|build) (?:so )?slow"
)
_ANY_STATE = "open|done|closed|finished|completed?|blocked|pass(?:ed|ing)?|fail(?:ed|ing)?|green|red"
# Idioms, and the plain words that the other patterns know them by. They read the question with its punctuation.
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
# Plain words that the patterns below know, and the other ways of saying each. Earlier entries are applied first.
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
        r""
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
# Where an unknown word is what the question is about: "the empire", "does npm".
INTRODUCES = "^|(?:the|my|your|an?|does|did|is|are|was|will|has|of|which) "
WHY = "why|reasons?|caus\\w+|culprit|diagnos\\w+|debug\\w*|what is wrong|the (?:problem|issue|matter)|error output"
NARROWS = "(?:on|in|with|by|against|for|about|from|since|before|after|under|tagged)(?: the| my| an?)?"
SUBJECT = (
    r"_s_|_p_|tests?|scenarios?|runs?|verdicts?|suite|tasks?|ledger|database|db|flak\w+|regress\w+|failures|schema"
    "|strategy|projects?|specs?|reviewer|todos?|backlog|regressions?"
)
FAIL = r"fail\w*|red|broke|broken|break|breaks|breaking|unsuccessful|busted|bl[eo]w up"
PASS = r"pass|passe[sd]|passing|green|succe\w+|work|works|worked|working|ok|okay|good|fine"
RUNS = "runs?|executions?|attempts?|builds?"
TESTS = "tests?|scenarios?|specs?|cases"
NEWEST = "(?:last|latest|newest|most recent|previous)"
NOT = r"not|never|no|none|non|without|nothing|zero"
RUN_STATUSES = {
    "errored": r"error\w*|crash\w*|timed out|timeouts?|aborted",
    "inconclusive": "inconclusive|indeterminate|unclear",
    "partial": "partial|partially",
    "skipped": r"skip\w*",
    "running": "running|in progress|in flight|ongoing|underway|executing|still going|active|unfinished",
    "failed": FAIL,
    "passed": r"pass|passe[sd]|passing|green|succe\w+",
}
TASK_STATUSES = {
    "blocked": r"blocked|block(?:ers?|ing)|stuck|stalled|on hold|held up",
    "in_progress": "in progress|in flight|wip|ongoing|underway|active|started|work(?:ed|ing) on|running",
    "open": "open|pending|outstanding|remaining|remains?|left|unfinished|incomplete|unresolved|needs? doing",
    "done": "done|completed?|finished|closed|resolved",
}
TO_DO = "(?:to do|todos?)(?! list)"
EDIT = r"(?:chang|edit|modif|rewr|weaken|loosen|relax|tweak|alter|updat|water|soften)\w*"
_CHECKS = f"(?:{TESTS}|assertions?|checks?|expectations?)"
CHANGED_TO_PASS = (
    rf"(?:{PASS}|fixed) .*(?:because|after|by|due to|thanks to|from|through|when|since) .*"
    rf"(?:(?:{TESTS}|assertions?|checks?|_s_|they|it) (?:\w+ ){{0,2}}{EDIT}"
    rf"|{EDIT} (?:\w+ ){{0,2}}(?:{TESTS}|assertions?))"
    rf"|{EDIT} .*(?:to|so|until) (?:\w+ ){{0,3}}(?:{PASS})|weaken\w*|loosen\w*|water\w* (?:\w+ ){{0,2}}down"
    rf"|(?:{PASS}|fix|fixed) (?:\w+ ){{0,2}}or .*"
    rf"(?:{EDIT} (?:\w+ ){{0,2}}{_CHECKS}|{_CHECKS} (?:\w+ ){{0,2}}{EDIT})"
    r"|goalposts|cheat\w*|gamed|tamper\w+"
    rf"|(?:{PASS}|fixed) .*(?:without|no) (?:\w+ ){{0,2}}(?:code|source|fix)|(?:fake|false"
    r"|suspicious\w*) (?:green|pass)\w*"
    rf"|(?:{PASS}) .*(?:code|source) (?:(?:did|has|was) not|unchanged|stayed)"
    rf"|(?:{PASS}) .*(?:{_CHECKS} (?:being|getting|got|was|were) {EDIT}|{EDIT} the expect\w+)|(?:fix"
    rf"|{EDIT})\w* (?:the |a )?{_CHECKS} (?:instead of|rather than|(?:and |but )?not) (?:\w+ ){{0,2}}(?:bug|code|app)"
    rf"|{_CHECKS} (?:\w+ ){{0,2}}{EDIT} .*(?:code|source) (?:(?:did|has|was) not|unchanged|stayed)"
    rf"|(?:{PASS}) .*(?:{_CHECKS}|_s_) (?:edits?|changes?|rewrites?|tweaks?)"
    rf"|(?:{PASS}) .*because (?:\w+ ){{0,2}}{EDIT} (?:it|them)|(?:{PASS}|fixed) .*or (?:\w+ ){{0,3}}{EDIT}"
    rf"|legit\w* (?:{PASS}|fix\w*)"
    rf"|{_CHECKS} (?:\w+ ){{0,2}}{EDIT} to (?:fit|match|suit)"
    rf"|(?:{PASS}|fixed) (?:\w+ )?(?:by|through|after) {EDIT} (?:it|them)"
    rf"|(?:{PASS}) (?:only )?after (?:being|getting) {EDIT}|{EDIT} (?:\w+ )?to get (?:it|them) through|(?:pass\w*"
    r"|green) (?:\w+ )?(?:fake|bogus|suspicious)"
    rf"|(?:{PASS}) .*(?:code|source) never"
)
# A pass with no change to the code is a flake when it took only another try, or when the outcome comes and goes.
BY_CHANCE = (
    r"re ?runs?|re ?running|re ?ran|retr(?:y|ies|ied|ying)|second (?:try|go|attempt|time)|flak\w+|sometimes"
    r"|random\w*|intermittent\w*|pass\w* and fail\w*|fail\w* and pass\w*"
)
TEST_EDITED = (
    rf"{EDIT} (?:the |an? |its |their )?{_CHECKS}|{_CHECKS} (?:(?:was|were|got|is|are|being) )?{EDIT}"
    r"|weaken\w*|loosen\w*"
)
FLAKY = (
    r"flak\w+|intermittent\w*|(?:un)?stable|stability|(?:un)?reliab\w+|(?:non ?)?deterministic\w*|inconsistent\w*"
    r"|flip\w*|flap\w*|sporadic\w*|random\w*|sometimes|occasionally|unpredictabl\w|on and off"
    r"|back and forth|alternat\w+"
    r"|both pass\w* and fail\w*|(?:mixed|different) (?:results|outcomes)"
    r"|not (?:\w+ )?trust\w*|on (?:a )?(?:retry|re ?run)"
    rf"|(?:{PASS}) .*(?:if|when|after|on) (?:\w+ ){{0,2}}(?:re ?run\w*|retr\w+|second (?:try|go|attempt))|same (?:code"
    rf"|commit|source) .*differ\w+|pass\w* (?:and|then) fail\w* .*same|(?:{PASS}) then (?:{FAIL}) then"
    r"|keeps? (?:changing|switching)"
)
NEVER_RUN = (
    r"(?:never|not|yet to|nobody)(?: (?:been|be|yet|ever|even|once|so far|anyone|we|i|get|got|gotten|has|have))* "
    "(?:run|ran|executed?|tested|exercised|tried|kicked off|launched|triggered)"
    "|un(?:run|tested|executed|used)"
    "|(?:no|zero|without|without any|without a) (?:recorded )?(?:runs?|executions?|history|results)|waiting .*first run"
    r"|(?:without|not) (?:even )?a single (?:run|execution)"
)
WENT_RED = "(?:went|gone|go|turned) red"
REGRESSED = (
    rf"regress\w*|(?:used to|previously|formerly) (?:be )?(?:{PASS})|no longer|any ?more|stop\w* (?:{PASS})"
    rf"|(?:start\w*|beg[aiu]n|newly|new|suddenly|first|went|gone|go|turn\w*) (?:to )?(?:{FAIL})|got(?:ten)? worse"
    rf"|(?:{PASS}) .*(?:now|but|then) (?:\w+ ){{0,2}}(?:{FAIL})|(?:{PASS}) to (?:{FAIL})|when did .*break"
    rf"|(?:since when|how long has) .*(?:{FAIL})|(?:{FAIL}) .*(?:passed|worked|passing|green) (?:before|earlier)"
    rf"|(?:was|were|had been) (?:{PASS}) .*(?:now .*not|not now|what changed|but (?:\w+ ){{0,2}}not)"
    rf"|(?:{FAIL}) .*(?:was|were) (?:{PASS}|not)"
    rf"|(?:files?|changes?|changed|commit) .*(?:broke|break)|broke _s_"
    rf"|(?:was|were) (?:{PASS}) .*(?:and|but) (?:is |are )?(?:{FAIL})|did (?:my|our|the|that|this) \w+ break"
    rf"|what (?:has )?changed .*(?:{FAIL})|(?:{FAIL}) .*what (?:has )?changed"
    rf"|(?:{PASS}) (?:up )?(?:until|till) (?:recently|now|lately)"
    rf"|(?:have|has) (?:we|i|someone|anyone) broken|(?:{PASS}) (?:before|earlier|previously) .*not"
    r"|(?:start\w*|beg[aiu]n) (?:going|turning) red"
)
REASON = (
    rf"(?:why|reasons?|caus\w+|explain|diagnose|how come|what made|details?|output|logs?|messages?|step|assertion) .*"
    rf"(?:{FAIL}|error\w*|crash\w*)|(?:{FAIL}|error) (?:\w+ )?(?:reasons?|cause|details?|output|logs?"
    r"|messages?|step|why)"
    rf"|(?:went|wrong with) _s_|went wrong|root cause|(?:what|which) (?:error|check)|the error|stderr"
    r"|what (?:is|was|did|does) (?:_s_|it) (?:\w+ )?(?:(?:fail|break|crash)\w*|die|dying) (?:on|at|with|over)"
    rf"|where did .*fail|what failed in (?:_s_|the {NEWEST} run)"
    rf"|(?:understand|dig into|look into|more (?:on|about)|evidence|behind) .*(?:{FAIL})|(?:where"
    rf"|how exactly) (?:does|is) _s_ (?:{FAIL})|_s_ .*(?:{FAIL}) .*what (?:did it (?:say|print)|happened)|(?:part"
    rf"|bit) of _s_ .*(?:{FAIL})|what (?:failed|broke|is failing) (?:in|inside) _s_|_s_ (?:error|output)|error (?:for"
    r"|from|in|did) _s_"
    rf"|(?:{FAIL}) .*what (?:is|was|were) the (?:message|output|logs?|step|details)"
    rf"|what (?:is |was |keeps )?mak\w+ .*(?:{FAIL})|what went red (?:in|with) _s_"
)
SLOW = (
    r"slow\w*|longest|long running|durations?|how long|(?:too|so) long|most time|time consuming|run ?times?|sluggish"
    r"|bottlenecks?|(?:execution|of the|up the|up all the) time|time go\w*|forever|ages|timings?|expensive"
    r"|how (?:many (?:seconds|minutes)|much time)"
)
HEALTH = (
    r"(?:un)?health\w*|(?:pass|success|fail\w*) (?:rate|ratio|percentage)|percent\w*|shape|release"
    r"|ship|shipping|ci|deploy"
    r"|merge|dashboard|big picture|tldr|the damage|attention|how (?:is|are) .*(?:doing|looking|going"
    r"|faring)|how (?:do|does) .*(?:look|stand)"
    rf"|where .*stand|(?:everything|all|we|things|suite|build)(?: \w+){{0,2}} (?:{PASS}|alright)|overall"
    r"|how (?:is|are) (?:the |my |our )?(?:tests|things|_p_|(?:test )?suite)|how _p_|worr\w+"
    r"|(?:ok|okay|safe|good|clear|ready) to (?:push|launch|publish|go live)|(?:tests|suite|things) (?:all )?(?:happy"
    r"|alright|solid|behaving)"
)
ACTIVITY = (
    r"happen\w*|activity|going on|went on|gone on|recap|digest|catch me up|what is new|anything new|did i miss"
    r"|update me|been up to"
)
SUMMARY = "status|state|summary|summari[sz]e|overview|report|rundown|stats|results?"
# "An overview of the scenarios that we have" asks what there is, and not how it is doing.
WHAT_EXISTS = (
    rf"(?:summary|summari[sz]e|overview|report|rundown) (?:\w+ ){{0,3}}(?:{TESTS}) (?:that |which )?"
    r"(?:(?:we|i|_p_) (?:have|has|got|wrote)|(?:\w+ ){0,2}(?:written|defined|exist|available)|there are)"
    r"(?! (?:been )?(?:run|ran|executed))"
    rf"|(?:summary|overview|rundown) of (?:the |our |all )*(?:existing|available|defined) (?:{TESTS})"
)
INVENTORY = (
    r"tests|scenarios|specs|cases|(?:scenario|test) (?:list|names|inventory|catalog\w*|count)|in .*suite"
    "|(?:every|each) (?:scenario|test)|what (?:do|are|does) (?:we|_p_) (?:test|check|cover)(?:ing)?|do we (?:test"
    "|check)|test wise"
    "|(?:is|gets) (?:being )?tested"
)
WORK = (
    "blocked|block(?:ers?|ing)|stuck|on hold|in progress|wip|open|outstanding|pending|work(?:ed|ing) on|(?:is"
    "|been) done"
    r"|work left|work remain\w*|remaining work|needs? doing|(?:left|still) to do|to do (?:list|pile)"
    r"|stalled|held up|unresolved"
)
STRATEGY = (
    r"strateg(?:y|ies)|(?:test|testing|current) (?:plan|approach)|plan for|_p_ plan|approach (?:for|to|on) _p_"
    r"|how (?:are|do) we test\w* _p_|(?:plan\w*|approach) to test\w*"
    r"|approach .*to test\w*"
)
OUTCOME = (
    rf"{PASS}|{FAIL}|verdict|status|state|results?|outcome|how (?:did|is|was)|inconclusive|judg\w+|decide"
    "|reviewer|approved|fixed|latest(?! run)|about _s_|^_s_$"
    r"|score[ds]?|fared?"
    r"|stands?"
    r"|alright|happy|sorted"
)
HISTORY = f"{RUNS}|ran|executed|history|^(?:show )?(?:the )?last _n_$|(?:recent|latest|last|_n_) (?:test )?results?"
