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
    "|what does .* mean|(?:on|in) ci|difference between|who|whose|coverage|covered|best|will .* (?:pass|fail)"
    "|tomorrow|next (?:week|month|run)|predict|branch|cost|memory|cpu|fastest|quickest|shortest|oldest|earliest"
    "|except|excluding|other than|apart from|(?:and|then) (?:delete|remove|fix|re-?run|retry)"
    "|should (?:i|we) (?:use|write)"
    "|(?:since|after) (?:the |my |our )?(?:last |latest )?(?:release|deploy|commit|merge)"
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
    # A status that is named only to be waived is no filter.
    (rf"(?:[,(]|\bwhether\b)(?: ?(?:whether|they are|they're))* ?(?:{_ANY_STATE}) or (?:not|otherwise)\b", " "),
    (rf"(?<=tasks) (?:{_ANY_STATE}) or (?:not|otherwise)\b|\b(?:regardless of|whatever the|in any) status\b", " "),
)
NARROWS = "(?:on|in|with|by|against|for|about|from|since|before|after|under|tagged)(?: the| my| an?)?"
SUBJECT = (
    r"_s_|_p_|tests?|scenarios?|runs?|verdicts?|suite|tasks?|ledger|database|db|flak\w+|regress\w+|failures|schema"
    "|strategy|project"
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
    "blocked": "blocked|blockers?|stuck|stalled|on hold|held up",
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
)
FLAKY = (
    r"flak\w+|intermittent\w*|(?:un)?stable|stability|(?:un)?reliab\w+|(?:non ?)?deterministic\w*|inconsistent\w*"
    r"|flip\w*|flap\w*|sporadic\w*|random\w*|sometimes|occasionally|unpredictabl\w|on and off"
    r"|back and forth|alternat\w+"
    r"|both pass\w* and fail\w*|(?:mixed|different) (?:results|outcomes)"
    r"|not (?:\w+ )?trust\w*|on (?:a )?(?:retry|re ?run)"
)
NEVER_RUN = (
    r"(?:never|not|yet to|nobody)(?: (?:been|be|yet|ever|even|once|we|i|get|got|gotten|has|have))* "
    "(?:run|ran|executed?|tested|exercised|tried|kicked off|launched|triggered)"
    "|un(?:run|tested|executed|used)"
    "|(?:no|zero|without|without any|without a) (?:recorded )?(?:runs?|executions?|history|results)|waiting .*first run"
)
WENT_RED = "(?:went|gone|go|turned) red"
REGRESSED = (
    rf"regress\w*|(?:used to|previously|formerly) (?:be )?(?:{PASS})|no longer|any ?more|stop\w* (?:{PASS})"
    rf"|(?:start\w*|beg[aiu]n|newly|new|suddenly|first|went|gone|go|turn\w*) (?:to )?(?:{FAIL})|got(?:ten)? worse"
    rf"|(?:{PASS}) .*(?:now|but|then) (?:\w+ ){{0,2}}(?:{FAIL})|(?:{PASS}) to (?:{FAIL})|when did .*break"
    rf"|(?:since when|how long has) .*(?:{FAIL})|(?:{FAIL}) .*(?:passed|worked|passing|green) (?:before|earlier)"
    rf"|(?:files?|changes?|changed|commit) .*(?:broke|break)|broke _s_"
)
REASON = (
    rf"(?:why|reasons?|caus\w+|explain|diagnose|how come|what made|details?|output|logs?|messages?|step|assertion) .*"
    rf"(?:{FAIL}|error\w*|crash\w*)|(?:{FAIL}|error) (?:\w+ )?(?:reasons?|cause|details?|output|logs?"
    r"|messages?|step|why)"
    rf"|(?:went|wrong with) _s_|went wrong|root cause|(?:what|which) (?:error|check)|the error|stderr"
    r"|what (?:is|was|did|does) (?:_s_|it) (?:\w+ )?(?:(?:fail|break|crash)\w*|die|dying) (?:on|at|with|over)"
    rf"|where did .*fail|what failed in (?:_s_|the {NEWEST} run)"
)
SLOW = (
    r"slow\w*|longest|long running|durations?|how long|(?:too|so) long|most time|time consuming|run ?times?|sluggish"
    r"|bottlenecks?|(?:execution|of the|up the|up all the) time|time go\w*|forever|ages|timings?|expensive"
)
HEALTH = (
    r"(?:un)?health\w*|(?:pass|success|fail\w*) (?:rate|ratio|percentage)|percent\w*|shape|release"
    r"|ship|shipping|ci|deploy"
    r"|merge|dashboard|big picture|tldr|the damage|attention|how (?:is|are) .*(?:doing|looking|going"
    r"|faring)|how (?:do|does) .*(?:look|stand)"
    rf"|where .*stand|(?:everything|all|we|things|suite|build)(?: \w+){{0,2}} (?:{PASS}|alright)|overall"
    r"|how (?:is|are) (?:the |my |our )?(?:tests|things|_p_|(?:test )?suite)|worr\w+"
)
ACTIVITY = (
    r"happen\w*|activity|going on|went on|gone on|recap|digest|catch me up|what is new|anything new|did i miss"
    r"|update me|been up to"
)
SUMMARY = "status|state|summary|summari[sz]e|overview|report|rundown|stats|results?"
INVENTORY = (
    r"tests|scenarios|specs|cases|(?:scenario|test) (?:list|names|inventory|catalog\w*|count)|in .*suite"
    "|(?:every|each) (?:scenario|test)|^what (?:do|are) we test(?:ing)?"
)
WORK = (
    "blocked|blockers?|stuck|in progress|wip|open|outstanding|pending|work(?:ed|ing) on|(?:is|been) done"
    r"|work left|work remain\w*|remaining work|needs? doing|left to do"
)
STRATEGY = r"strateg(?:y|ies)|(?:test|testing|current) (?:plan|approach)|plan for|(?:plan\w*|approach) to test\w*"
OUTCOME = (
    rf"{PASS}|{FAIL}|verdict|status|state|results?|outcome|how (?:did|is|was)|inconclusive|judg\w+|decide"
    "|reviewer|approved|fixed|latest(?! run)|about _s_|^_s_$"
)
HISTORY = f"{RUNS}|ran|executed|history|^(?:show )?(?:the )?last _n_$|(?:recent|latest|last|_n_) (?:test )?results?"
