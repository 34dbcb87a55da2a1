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
