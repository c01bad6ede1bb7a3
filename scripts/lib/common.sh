# shellcheck shell=bash
# shellcheck disable=SC2034 # The scripts that source this file use its variables.
# What every script starts with: strict mode, the project's folders, and how to talk to the user.
set -euo pipefail

ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd -P)
# Resolved, because conda packages embed their prefix and checkouts may share .deps through a link.
DEPS=$(realpath -m "$ROOT/.deps")

# An installed copy lives in share/foresail, carries all that it needs, and may be read-only.
if [[ -x $ROOT/scripts/setup ]]; then
    BIN=$ROOT/build/bin DEFAULT_HOME=$ROOT/.run FLEET_COMMAND=scripts/fleet
    set_up() { "$ROOT/scripts/setup" ${FORESAIL_BIN:+--no-build}; }
else
    BIN=$ROOT/../../bin DEFAULT_HOME=${XDG_STATE_HOME:-${HOME:-.}/.local/state}/foresail FLEET_COMMAND=foresail-fleet
    set_up() { :; }
fi
BIN=$(realpath -m "${FORESAIL_BIN:-$BIN}")

say() { printf '%s\n' "$*" >&2; }

die() {
    say "${0##*/}: $*"
    exit 1
}

have() { command -v "$1" >/dev/null; }

# The comment that opens the running script is its help.
usage() {
    local as_installed=''
    [[ -x $ROOT/scripts/setup ]] ||
        as_installed='s|scripts/|foresail-|; s|build/bin/||; s| \.run| ~/.local/state/foresail|'
    sed -n "$as_installed"$'\n''/^# shellcheck/q; 2,/^[^#]/s/^# \{0,1\}//p' "$0"
}

usage_error() {
    say "${0##*/}: $*"
    usage >&2
    exit 2
}

# replace_file FILE TEXT: a reader finds the old text or the new, never an empty file.
replace_file() {
    printf %s "$2" >"$1.new" || die "cannot write $1"
    # A signal that this shell is holding back still ends mv.
    while [[ -e $1.new ]]; do mv -f "$1.new" "$1" || (($? > 128)) || die "cannot write $1"; done
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
    local output status=0
    output=$("$@" 2>&1) || status=$?
    ((status == 0)) || tail -n 60 <<<"$output" >&2
    return "$status"
}
