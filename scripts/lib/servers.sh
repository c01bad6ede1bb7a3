# shellcheck shell=bash
# Apache Kafka and Redis as single nodes on 127.0.0.1, with their data in FORESAIL_HOME.

# start_server kafka|redis: returns once it accepts clients. Another program can take a port between our choosing it
# and the server binding it, so that one failure is tried again on other ports.
start_server() {
    local attempt
    process_running "$1" && return
    for attempt in 1 2 3; do
        "launch_$1" && return
        process_stop KILL "$1"
        if ((attempt == 3)) || ! grep -qs 'Address already in use' "$(log_file "$1")"; then break; fi
        forget_port "$1" "$1-controller"
    done
    process_report "$1" "did not start"
    return 1
}

launch_redis() {
    local port
    port=$(choose_port redis "${FORESAIL_REDIS_PORT:-6379}") || exit
    mkdir -p "$FORESAIL_HOME/redis"
    # Workers store each decision before Kafka commits it, so a write must be on disk when acknowledged, and stay.
    process_start redis "$DEPS/env/bin/redis-server" --bind 127.0.0.1 --port "$port" --dir "$FORESAIL_HOME/redis" \
        --appendonly yes --appendfsync always --save '' --maxmemory-policy noeviction
    process_await redis 'Ready to accept connections' 300
}

launch_kafka() {
    local port controller_port folder=$FORESAIL_HOME/kafka
    port=$(choose_port kafka "${FORESAIL_KAFKA_PORT:-9092}") || exit
    controller_port=$(choose_port kafka-controller 0) || exit
    # The quick compiler and the serial collector halve the start-up time and the memory of a broker this small.
    local java=("$DEPS/env/bin/java" -Xms64m "-Xmx${FORESAIL_KAFKA_HEAP:-768m}" -XX:+UseSerialGC
        -XX:TieredStopAtLevel=1 -XX:-UsePerfData -Djava.net.preferIPv4Stack=true
        "-Dlog4j2.configurationFile=$ROOT/scripts/lib/kafka-log4j2.properties" -cp "$DEPS/kafka/*")
    mkdir -p "$folder"
    cat "$ROOT/scripts/lib/kafka.properties" - >"$folder/server.properties" <<EOF

listeners=PLAINTEXT://127.0.0.1:$port,CONTROLLER://127.0.0.1:$controller_port
advertised.listeners=PLAINTEXT://127.0.0.1:$port
controller.quorum.voters=1@127.0.0.1:$controller_port
log.dirs=data
EOF
    # The data folder is relative because Kafka would split a path at its commas and misread its non-ASCII letters.
    if [[ ! -f $folder/data/meta.properties ]]; then
        quietly env -C "$folder" "${java[@]}" kafka.tools.StorageTool format --config server.properties \
            --cluster-id "$(new_cluster_id)" || die "could not format Kafka's storage in $folder"
    fi
    process_start kafka env -C "$folder" "${java[@]}" kafka.Kafka server.properties
    process_await kafka 'Kafka Server started' 300
}

# Sixteen random bytes in URL-safe base64, never starting with a dash.
new_cluster_id() { { printf F && head -c 15 /dev/urandom; } | base64 | tr '+/' '-_' | tr -d =; }

# Prints the export lines for a client. A fleet keeps its namespace until `up` is given another.
client_settings() {
    printf 'export KAFKA_BOOTSTRAP_SERVERS=127.0.0.1:%s\n' "$(saved_port kafka)"
    printf 'export REDIS_URL=redis://127.0.0.1:%s\n' "$(saved_port redis)"
    [[ ! -s $FORESAIL_HOME/namespace ]] || printf 'export FORESAIL_NAMESPACE=%q\n' "$(<"$FORESAIL_HOME/namespace")"
}

# The *_FILE forms outrank the plain ones, and would point local workers at someone's production servers.
use_own_servers() {
    unset KAFKA_BOOTSTRAP_SERVERS_FILE REDIS_URL_FILE
    eval "$(client_settings)"
}
