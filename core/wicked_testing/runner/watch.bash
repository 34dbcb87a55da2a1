# The DEBUG trap, for blocks and for the project's scripts. It reports to the descriptor $__wt_trace:
#   T  a status that is not zero, between two commands    J  a background job that failed    C  a file with curl's headers
#   L  a loop has something to go through                 E  a sourced file ends the shell
# Keep to what bash 3.2 has, and stay correct under any option that a block may set.

# The last argument only keeps $_ as it was.
__wt_careful='{ __wt_watch "$LINENO" "$?" "${PIPESTATUS[@]}" "$_"; } 2>/dev/null'
# For long loops. A move from one command to the next that has been seen, and had nothing to report, is one look-up.
__wt_quick='case $((__wt_at=${__wt_calm[$__wt_at $? ${PIPESTATUS[*]} $BASH_SUBSHELL $LINENO $BASH_COMMAND]:--__wt_at})) in'
__wt_quick="$__wt_quick"' -*) __wt_watch "$LINENO" "$?" "${PIPESTATUS[@]}" "$_" 2>/dev/null; esac'
if ((BASH_VERSINFO[0] < 4)); then
    # There, any trap overwrites PIPESTATUS. A pipeline with the same statuses puts it back.
    __wt_careful="${__wt_careful%\}*}"'case $BASH_COMMAND in *PIPESTATUS*) case ${#__wt_pipes[@]} in'
    __wt_again=
    for __wt_index in 0 1 2 3 4 5 6 7; do
        __wt_again="$__wt_again${__wt_again:+|}(exit \${__wt_pipes[$__wt_index]})"
        __wt_careful="$__wt_careful $((__wt_index + 1))) ! $__wt_again;;"
    done
    __wt_careful="$__wt_careful esac; esac; } 2>/dev/null"
fi

# $1 is `jobs` when the code starts background jobs, and `mixed` when it has `<(…)` as well.
__wt_reset() {
    __wt_before= __wt_subshell=$BASH_SUBSHELL __wt_calls=0 __wt_at=0 __wt_places=('') __wt_curled= __wt_pipes=(0)
    __wt_looped=
    __wt_jobs=() __wt_has_jobs=${1-}
    [[ -z $__wt_has_jobs ]] || { __wt_newest_job; __wt_last_job=$__wt_job; }
    ((BASH_VERSINFO[0] * 10 + BASH_VERSINFO[1] < 42)) || builtin declare -gA __wt_calm __wt_ids
    __wt_calm=() __wt_ids=()
}

__wt_report() {
    builtin printf '%s\037%s\037%s\0' "$1" "${2//$'\n'/ }" "${3//$'\n'/ }" >&$__wt_trace || :
}

# $1 is the line, then come $? and PIPESTATUS.
__wt_watch() {
    local __wt_from=$((__wt_at < 0 ? -__wt_at : 0)) __wt_busy=$__wt_has_jobs __wt_line=$1
    ((__wt_from == 0)) || __wt_before=${__wt_places[__wt_from]}
    case ${BASH_SOURCE[1]-} in
        "$__wt_folder"/* | "$__wt_script" | "$__wt_functions") ;;
        *)
            ((__wt_from == 0)) || __wt_slow_down
            [[ -n ${BASH_SOURCE[1]-} ]] || __wt_outside "$2"
            case $BASH_SUBSHELL$BASH_COMMAND in 0exit | '0exit '*) __wt_report E "$__wt_before" "" ;; esac
            return 0 ;;
    esac
    [[ $BASH_VERSINFO != 3 ]] || ! __wt_is_in_old_trap "$1" "$2" || __wt_line=1
    __wt_also "$__wt_line"
    local IFS=' '
    local __wt_now="${BASH_SOURCE[1]-}" __wt_statuses="${*:2:$#-2}"
    __wt_now="${__wt_now##*/}|$__wt_line|$BASH_SUBSHELL|${BASH_LINENO[*]}|${BASH_COMMAND:0:400}"
    if [[ $__wt_statuses == *[1-9]* || $BASH_COMMAND == break* || $__wt_subshell != "$BASH_SUBSHELL" ]]; then
        __wt_report "T$__wt_statuses" "$__wt_before" "$__wt_now"
    fi
    [[ -z $__wt_has_jobs ]] || __wt_watch_jobs
    [[ -z $__wt_curled ]] || __wt_restore_curl
    [[ -n $__wt_looped ]] || case "$BASH_COMMAND/$3/${__wt_before#*|*|*|*|}" in 'for '[!\(]* | */0/read* | */0/*\ read*)
        __wt_looped=1
        __wt_report L "" "" ;;
    esac
    case $BASH_COMMAND in
        'curl '*) __wt_watch_curl ;;
        *PIPESTATUS*) __wt_pipes=("${@:3:$#-3}") ;;
    esac
    if ((__wt_from || ++__wt_calls > 200)); then
        __wt_learn "$1" "$__wt_statuses"
    fi
    __wt_before=$__wt_now
    if [[ $__wt_subshell != "$BASH_SUBSHELL" ]]; then
        # One more command before the subshell ends, so that its last status is seen too.
        __wt_subshell=$BASH_SUBSHELL
        builtin trap : EXIT
    fi
    return 0
}

# Later versions put a trap's commands on line 1. bash 3 names the command before again, in an outer shell or line.
__wt_is_in_old_trap() {
    [[ ${BASH_COMMAND:0:400} == "${__wt_before#*|*|*|*|}" ]] || return 1
    ((BASH_SUBSHELL >= __wt_subshell)) || return 0
    [[ $BASH_COMMAND == exit* || ( $- == *e* && $2 != 0 ) ]] && (($1 == BASH_LINENO[${#BASH_LINENO[@]} - 1]))
}

# Numbers this command, and remembers the move to it if a second report of that would tell nothing new.
__wt_learn() {
    # `set -x` would show the quick trap.
    if [[ -n $__wt_busy$__wt_curled || $- == *[xv]* || $BASH_COMMAND == 'set '* || $BASH_COMMAND == 'shopt '* ]] ||
        ((BASH_VERSINFO[0] * 10 + BASH_VERSINFO[1] < 42)); then
        __wt_slow_down
        return 0
    fi
    __wt_at=${__wt_ids[$__wt_now]:-${#__wt_places[@]}}
    __wt_ids[$__wt_now]=$__wt_at __wt_places[__wt_at]=$__wt_now
    if ((__wt_from == 0)); then
        builtin trap "$__wt_quick" DEBUG
    elif [[ $__wt_subshell == "$BASH_SUBSHELL" && $BASH_COMMAND != break* && ${#BASH_COMMAND} -lt 400 ]]; then
        case "$2|${__wt_before#*|*|*|*|}" in
            '0 0|'* | *'|(('* | *'|['* | *'|test '* | *'|for '* | *'|case '*)
                __wt_calm[$__wt_from $2 $BASH_SUBSHELL $1 $BASH_COMMAND]=$__wt_at ;;
        esac
    fi
}

__wt_slow_down() {
    ((__wt_at == 0)) || builtin trap "$__wt_careful" DEBUG
    __wt_at=0 __wt_calls=0
}

__wt_newest_job() {
    case $- in
        *u*) builtin set +u; __wt_job=$!; builtin set -u ;;
        *) __wt_job=$! ;;
    esac
}

# A job's status is taken where it would be lost: before a bare `wait`, and before the job is killed or left.
__wt_watch_jobs() {
    local __wt_job __wt_each __wt_ended
    [[ $BASH_SUBSHELL == 0 ]] || return 0
    __wt_newest_job
    if [[ $__wt_job != "$__wt_last_job" ]]; then
        __wt_last_job=$__wt_job
        # `<(…)` sets $! too, but is not listed as a job.
        if [[ $__wt_has_jobs == jobs || $'\n'$(builtin jobs -p)$'\n' == *$'\n'$__wt_job$'\n'* ]]; then
            __wt_jobs[__wt_job]=$__wt_before
        fi
    fi
    case $BASH_COMMAND in
        wait | 'wait 2>'* | 'kill '[!-]* | 'kill -'[!0]* | 'pkill '* | exit | 'exit '* | 'builtin return $?') ;;
        'wait $!' | 'wait "$!"') [[ -z $__wt_job ]] || builtin unset "__wt_jobs[$__wt_job]"; return 0 ;;
        'wait '*) __wt_jobs=(); return 0 ;;
        *) return 0 ;;
    esac
    for __wt_each in ${__wt_jobs[@]+"${!__wt_jobs[@]}"}; do
        if [[ $BASH_COMMAND == wait* ]] || ! builtin kill -0 "$__wt_each"; then
            builtin wait "$__wt_each" && __wt_ended=0 || __wt_ended=$?
            ((__wt_ended == 0)) || __wt_report "J$__wt_ended" "${__wt_jobs[__wt_each]}" "$__wt_now"
        fi
    done
    __wt_jobs=()
}

# curl exits 0 on a 404. For this one command, a settings file of ours has it save the answer's headers.
__wt_watch_curl() {
    local __wt_name=headers-${BASHPID-$$}-$((++__wt_curls)) __wt_own __wt_settings=
    # Ours takes the place of the user's own, so it loads that.
    for __wt_own in "${CURL_HOME:-/dev/null}"/.curlrc "${XDG_CONFIG_HOME:-/dev/null}"/{.,}curlrc "${HOME-}"/{.,.config/}curlrc; do
        if [[ -z $__wt_settings && -f $__wt_own ]]; then
            [[ $__wt_own != *[\"\\]* ]] || return 0
            __wt_settings="config = \"$__wt_own\""
        fi
    done
    if builtin printf 'dump-header = "%s"\n%s\n' "$__wt_folder/$__wt_name" "$__wt_settings" >|"$__wt_folder/.curlrc"; then
        __wt_curled=1${CURL_HOME+=$CURL_HOME}
        builtin export CURL_HOME=$__wt_folder
        __wt_report "C$__wt_name" "$__wt_before" "$__wt_now"
    fi
}
__wt_curls=0

__wt_restore_curl() {
    if [[ $__wt_curled == 1 ]]; then builtin unset CURL_HOME; else CURL_HOME=${__wt_curled#1=}; fi
    __wt_curled=
}
