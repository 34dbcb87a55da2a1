# Read once by each shell. Keep to what bash 3.2 has, and stay correct under any option that a block may set.

# The DEBUG trap: $1 is the line, then come $? and PIPESTATUS. The last argument only keeps $_ as it was.
__wt_watch() {
    case ${BASH_SOURCE[1]-} in
        "$__wt_folder"/*) ;;
        # Out of the block with a failure: `set -e` is ending the shell.
        '') [[ $- != *e* || $2 == 0 ]] || __wt_save_early; return 0 ;;
        *) return 0 ;;
    esac
    # Only traps are on line 1.
    if [[ $BASH_COMMAND == 'exec '* || ( $1 == 1 && $__wt_before != *'|1|0|'* ) ]]; then
        __wt_save_early
    fi
    local IFS=' '
    local __wt_now="${BASH_SOURCE[1]##*/}|$1|$BASH_SUBSHELL|${BASH_LINENO[*]}|${BASH_COMMAND:0:400}"
    local __wt_statuses="${*:2:$#-2}"
    if [[ $__wt_statuses == *[1-9]* || $BASH_COMMAND == break* || $__wt_subshell != "$BASH_SUBSHELL" ]]; then
        builtin printf 'T%s\037%s\037%s\0' "$__wt_statuses" "${__wt_before//$'\n'/ }" "${__wt_now//$'\n'/ }" \
            >&$__wt_trace || :
    fi
    # A secret may be unset again, or die with its subshell, before the block ends.
    case $__wt_before in *'|export '* | *'|declare -x'*)
        { builtin printf V && builtin export -p && builtin printf '\0'; } >&$__wt_trace || : ;;
    esac
    [[ -z $__wt_followed ]] || __wt_follow
    __wt_before=$__wt_now
    if [[ $__wt_subshell != "$BASH_SUBSHELL" ]]; then
        # One more command before the subshell ends, so that its last status is seen too.
        __wt_subshell=$BASH_SUBSHELL
        builtin trap : EXIT
    fi
    return 0
}

# The same for variables with a secret's name that are never exported.
__wt_follow() {
    local __wt_current
    builtin eval "__wt_current=\"$__wt_values\""
    if [[ $__wt_current != "$__wt_seen" ]]; then
        __wt_seen=$__wt_current
        { builtin printf V; builtin declare -p $__wt_followed; builtin printf '\0'; } >&$__wt_trace || :
    fi
}

# `exec`, or an EXIT trap of the block's own, would end the shell with nothing saved.
__wt_save_early() {
    [[ $BASH_SUBSHELL != 0 ]] || ( builtin printf __wt_watch >&$__wt_state; __wt_save ) || :
}

__wt_begin() {
    __wt_before= __wt_status=
    __wt_subshell=$BASH_SUBSHELL
    builtin export -n "${!__wt_@}"  # An earlier `set -a` has exported them.
    builtin trap '{ builtin trap -p >&$__wt_state; builtin trap - DEBUG; __wt_save; } 2>/dev/null' EXIT
    # With no such trap, `$(cmd)` becomes cmd itself, and no shell is left to report its status.
    builtin trap '# __wt_' ERR
    builtin set -ET
    # With `exec`, because `set -e` undoes a command's own redirections before it runs the block's EXIT trap.
    exec >"$__wt_folder/stdout" 2>"$__wt_folder/stderr"
}

# Everything that a new shell needs to take over from this one.
__wt_save() {
    {
        builtin printf '\0%s\0' "$-"
        builtin set +aeuvx
        __wt_declare
        builtin printf '\0'
        builtin declare -f
        builtin umask -p
        builtin printf '\0%s\0__wt_saved\0' "${PWD-}"
    } >&$__wt_state
}

if ((BASH_VERSINFO[0] >= 4)); then
    __wt_declare() { builtin declare -p; }
else
    # With no names, bash 3 leaves out which variables are exported.
    builtin eval "__wt_declare() { builtin declare -p $(builtin printf '"${!%s@}" ' {A..Z} {a..z} _); }"
fi

# For a block that is one call of a program: there is nothing to watch, and nothing new to save.
__wt_plain() {
    builtin . "$__wt_folder/$1" </dev/null >"$__wt_folder/stdout" 2>"$__wt_folder/stderr"
    builtin echo "$?" >&$__wt_answers
}

__wt_end() {
    exec >/dev/null 2>&1
    if [[ -z $__wt_status ]]; then
        __wt_status=$1
        builtin trap -p >&$__wt_state
        builtin trap - DEBUG EXIT
    fi
    __wt_save
    builtin set +ET
    if [[ -z ${BASHOPTS-} || $SHELLOPTS/$BASHOPTS != "$__wt_options" ]]; then
        builtin . "$__wt_folder/options"
    fi
    builtin echo "$__wt_status" >&$__wt_answers
}

# Options inherited through the environment would change how every block runs.
builtin set +aeuvx +o pipefail
__wt_options=$SHELLOPTS/${BASHOPTS-}
{ builtin set +o; builtin shopt -p; } >"$__wt_folder/options"
