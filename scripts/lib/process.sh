# shellcheck shell=bash
# Named background processes, with a pid file and a log each under FORESAIL_HOME.
#
# A pid alone may belong to a stranger by the time it is read, so the file also holds the boot and the moment at which
# the process started. A process counts as ours only while all three match.

pid_file() { echo "$FORESAIL_HOME/pids/$1.pid"; }

log_file() { echo "$FORESAIL_HOME/logs/$1.log"; }

# process_identity PID: sets REPLY to "PID BOOT START", or fails if the process has ended.
process_identity() {
    local stat boot fields
    { read -r stat <"/proc/$1/stat"; } 2>/dev/null || return 1
    read -r boot </proc/sys/kernel/random/boot_id
    read -ra fields <<<"${stat##*) }"
    # A killed process reads as a zombie while its other threads still hold its ports and locks.
    [[ ${fields[0]} != [ZX] || ${fields[17]} -gt 1 ]] && REPLY="$1 $boot ${fields[19]}"
}

# Prints the pid of NAME, or fails if it is not running.
process_pid() {
    local recorded
    { read -r recorded <"$(pid_file "$1")"; } 2>/dev/null || return 1
    process_identity "${recorded%% *}" && [[ $REPLY == "$recorded" ]] && echo "${recorded%% *}"
}

process_running() { process_pid "$1" >/dev/null; }

# Prints every name that was started and not stopped, running or dead.
process_names() {
    local file
    for file in "$FORESAIL_HOME"/pids/*.pid; do
        [[ ! -e $file ]] || basename "$file" .pid
    done | sort -V
}

# process_start NAME COMMAND...: in a session of its own, so that it outlives this terminal and its Ctrl-C.
# The previous run's log is kept as NAME.log.1.
process_start() {
    local log record interrupted=false
    log=$(log_file "$1") record=$(pid_file "$1")
    shift
    mkdir -p "$FORESAIL_HOME/pids" "$FORESAIL_HOME/logs"
    [[ ! -e $log ]] || mv "$log" "$log.1"
    : >"$log"
    # An interruption must wait for the pid file, or nobody could stop the process. A subshell would not wait, so
    # there is none until then.
    trap 'interrupted=true' INT TERM HUP
    setsid "$@" </dev/null >>"$log" 2>&1 9>&- &
    disown $!
    process_identity $! || REPLY=$!
    replace_file "$record" "$REPLY"$'\n'
    trap - INT TERM HUP
    ! $interrupted || exit 130
}

# process_await NAME TEXT SECONDS: waits for TEXT in the log. Fails if the process ends or time runs out first.
process_await() {
    local deadline=$((SECONDS + $3))
    until grep -qF "$2" "$(log_file "$1")"; do
        if ! process_running "$1" || ((SECONDS > deadline)); then return 1; fi
        sleep 0.1
    done
}

# process_stop SIGNAL NAME...: signals them all, waits, and kills any that outlast the grace period.
process_stop() {
    local signal=$1 deadline=$((SECONDS + 20)) name
    shift
    for name; do process_signal "$signal" "$name"; done
    for name; do
        while process_running "$name"; do
            ((SECONDS <= deadline)) || process_signal KILL "$name"
            sleep 0.05
        done
        rm -f "$(pid_file "$name")"
    done
}

process_signal() {
    local pid
    if pid=$(process_pid "$2"); then kill -s "$1" "$pid" 2>/dev/null || true; fi
}

# process_report NAME WHAT: says what happened, with the end of the log.
process_report() {
    say "$1 $2. The end of $(log_file "$1"):"
    tail -n 15 "$(log_file "$1")" | sed 's/^/    /' >&2
}
