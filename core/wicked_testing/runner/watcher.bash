# Read once by each shell. Keep to what bash 3.2 has, and stay correct under any option that a block may set.

# What only a scenario's own shell does before each command: $1 is the line.
__wt_also() {
    # Only traps are on line 1.
    if [[ $BASH_COMMAND == 'exec '* || ( $1 == 1 && $__wt_before != *'|1|0|'* ) ]]; then
        __wt_save_early
    fi
    # A secret may be unset again, or die with its subshell, before the block ends.
    case $__wt_before in *'|export '* | *'|declare -x'*)
        __wt_busy=1
        { builtin printf V && builtin export -p && builtin printf '\0'; } >&$__wt_trace || : ;;
    esac
    [[ -z $__wt_followed ]] || { __wt_busy=1; __wt_follow; }
}

# Out of the block with a failure: `set -e` is ending the shell.
__wt_outside() {
    [[ $- == *e* && $1 != 0 ]] || return 0
    __wt_save_early
    [[ -z $__wt_before ]] || __wt_report "T$1 $1" "$__wt_before" "${__wt_before%%|*}|0|0||"
    __wt_before=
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

# A third of a shell's start is reading watch.bash, which plain blocks do not need.
__wt_careful=
__wt_begin() {
    [[ -n $__wt_careful ]] || builtin . "${BASH_SOURCE%/*}/watch.bash"
    __wt_status=
    __wt_reset "$1"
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

# Each bash that a block starts reads inner.bash, which decides whether to watch it.
__wt_script=/ __wt_functions=/
[[ ${BASH_ENV-} == */inner.bash || -z ${BASH_ENV-} ]] || builtin export WICKED_TESTING_BASH_ENV=$BASH_ENV
builtin export BASH_ENV=${BASH_SOURCE%/*}/inner.bash WICKED_TESTING_WATCH="$$:$__wt_folder:$__wt_root"

# Options inherited through the environment would change how every block runs.
builtin set +aeuvx +o pipefail
__wt_options=$SHELLOPTS/${BASHOPTS-}
{ builtin set +o; builtin shopt -p; } >"$__wt_folder/options"
