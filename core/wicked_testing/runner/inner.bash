# Each bash that a block starts reads this, through BASH_ENV. It watches the project's own scripts and `bash -c`.
# Any other shell forgets it, and so do the shells that that one starts.
{
    # Is all that lies between the block's shell and this one a shell or a plain wrapper? A test runner is neither.
    __wt_is_started_by_the_block() {
        local pid=$PPID name stat depth
        for depth in 1 2 3 4 5 6 7 8 9 10 11 12; do
            [[ $pid != "${WICKED_TESTING_WATCH%%:*}" ]] || return 0
            if [[ -r /proc/$pid/stat ]]; then
                IFS= builtin read -r stat <"/proc/$pid/stat" || return 1
                name=${stat#*\(} stat=${stat##*\) ? }
                name=${name%\)*} pid=${stat%% *}
            else
                IFS=' ' builtin read -r pid name <<<"$(ps -o ppid= -o comm= -p "$pid")" || return 1
            fi
            case ${name##*/} in
                *sh | *.bash | timeout | env | xargs | find | nice | nohup | time | make | gmake | just) ;;
                'npm '* | npm | pnpm | yarn) ;;
                *) [[ -e $__wt_folder/script-$__wt_child ]] || return 1 ;;
            esac
            __wt_child=$pid
        done
        return 1
    }

    __wt_choose() {
        [[ ${WICKED_TESTING_WATCH-} == *:*:* ]] || return 1
        __wt_folder=${WICKED_TESTING_WATCH#*:} __wt_child=$PPID
        __wt_root=${__wt_folder#*:} __wt_folder=${__wt_folder%%:*}
        [[ -d $__wt_folder ]] || return 1
        if [[ -n ${BASH_EXECUTION_STRING-} ]]; then
            # A trap would keep bash from becoming its last command, and `kill $!` from reaching that.
            [[ $BASH_EXECUTION_STRING == *[\;\|$'\n']* && -z $(builtin trap -p INT) ]] || return 1
            __wt_name='bash -c' __wt_text=$BASH_EXECUTION_STRING __wt_script= __wt_functions=environment
        else
            __wt_name=$0 __wt_script=$0 __wt_functions=$0
            [[ $0 == /* ]] || __wt_name=$PWD/${0#./}
            [[ -f $0 && $__wt_name == "$__wt_root"/* ]] || return 1
            __wt_name=${__wt_name#"$__wt_root"/}
            case /$__wt_name in */node_modules/* | */vendor/* | */.*venv/* | */.git/* | *bats* | *shunit* | */configure)
                return 1 ;;
            esac
            IFS= builtin read -r -d '' __wt_text <"$0" || :
        fi
        [[ $__wt_text != *DEBUG$'\n'* && $__wt_text != *RETURN$'\n'* ]] && __wt_is_started_by_the_block
    }

    __wt_start() {
        builtin printf '%s\0%s\0' "$__wt_name" "$__wt_text" >|"$__wt_folder/script-$$" || return 1
        __wt_trace=219 __wt_room=100000
        builtin . "$__wt_here/watch.bash"
        case $__wt_text in
            *[!\&\>\|]\&[!\&\>]* | *[!\&]\&) [[ $__wt_text == *[\<\>]\(* ]] && __wt_reset mixed || __wt_reset jobs ;;
            *) __wt_reset ;;
        esac
        __wt_also() { ((--__wt_room)) || builtin trap - DEBUG; }
        __wt_outside() { :; }
    }

    # The script may set an EXIT trap of its own in place of this one.
    __wt_ending='{ __wt_exit=$?; builtin trap - DEBUG; __wt_report "X$__wt_exit" "" ""; } 2>/dev/null'
    # True when this shell is now watched.
    __wt_decide() {
        builtin trap - DEBUG
        builtin set +a
        if __wt_choose && __wt_start; then
            exec 219>>"$__wt_folder/script-$$"
            builtin trap "$__wt_ending" EXIT
            # Errtrace would change what a script's own ERR trap does.
            [[ $__wt_text == *ERR* ]] || { builtin trap '# __wt_' ERR; builtin set -E; }
            [[ $__wt_flags != *a* ]] || builtin set -a
            builtin trap "$__wt_careful" DEBUG
            return 0
        fi
        [[ $__wt_flags != *a* ]] || builtin set -a
        [[ $__wt_flags == *T* ]] || builtin set +T
        builtin unset BASH_ENV "${!__wt_@}"
        [[ -z ${WICKED_TESTING_BASH_ENV-} ]] || builtin export BASH_ENV=$WICKED_TESTING_BASH_ENV
        return 1
    }

    __wt_here=${BASH_SOURCE%/*}
    [[ -z ${WICKED_TESTING_BASH_ENV-} ]] || builtin . "$WICKED_TESTING_BASH_ENV"
    __wt_flags=$-
    builtin set -T
    if [[ -f $0 || -n ${BASH_EXECUTION_STRING-} ]] || ((BASH_VERSINFO[0] >= 5)); then
        __wt_decide || :
    else
        # An old bash does not know the script's name until its first command.
        builtin trap '{ [[ ${BASH_SOURCE-} == */inner.bash ]] || ! __wt_decide || __wt_watch "$LINENO" 0 0 "$0"; } 2>/dev/null' DEBUG
    fi
} 2>/dev/null
