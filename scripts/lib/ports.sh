# shellcheck shell=bash
# Chooses loopback ports, and remembers them in FORESAIL_HOME so that a restarted server keeps its address.

# Reads the kernel's table of listeners, since a trial connection would disturb whoever owns the port.
port_busy() { grep -qsE "^ *[0-9]+: [0-9A-F]+:$(printf %04X "$1") [0-9A-F:]+ 0A " /proc/net/tcp /proc/net/tcp6; }

saved_port() { cat "$FORESAIL_HOME/ports/$1" 2>/dev/null; }

save_port() { replace_file "$FORESAIL_HOME/ports/$1" "$2"$'\n'; }

# choose_port NAME PREFERRED: prints NAME's last port, or else PREFERRED, or a random one if that is busy or 0.
choose_port() {
    local port
    port=$(saved_port "$1") || port=$2
    [[ $port =~ ^(0|[1-9][0-9]{0,4})$ && $port -le 65535 ]] || die "$1 cannot listen on \"$port\": not a port number"
    # Below 32768, where the kernel starts to hand out ports for outgoing connections.
    while ((port == 0)) || port_busy "$port"; do port=$((10000 + RANDOM % 22000)); done
    mkdir -p "$FORESAIL_HOME/ports"
    save_port "$1" "$port"
    echo "$port"
}

# forget_port NAME...: makes the next choice a random one.
forget_port() {
    local name
    for name; do save_port "$name" 0; done
}
