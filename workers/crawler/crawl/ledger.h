/* ledger.h - what replicas share in Redis: who is polling a source, when it is next due, which of its entries have been
 * published, and whose turn it is at each host. A source is leased for one poll at a time, so any replica that has room
 * takes the next, and a dead one's polls fall due again when its leases lapse. ST_RETRY while Redis is away. */
#pragma once

#include "common/sources/health.h"
#include "workers/crawler/sources/source.h"

struct ledger;

/* What one poll hands to the next. */
struct source_memory {
    struct source_health health;
    str feed_url; /* The feed that the listed page led to. */
    str etag, last_modified;
};

status ledger_open(struct ledger **out, struct error *err);
void ledger_close(struct ledger *ledger);

/* Makes the sources known to `foresail sources`, and forgets those that `list` named before and no longer does. */
status ledger_enrol(struct ledger *ledger, str list, const struct source *sources, size_t count, struct error *err);

/* Leases the source if it is free and, unless `even_early`, due. Then *wait_ms is 0 and *memory is set; otherwise
 * *wait_ms says when to ask again. */
status ledger_claim(struct ledger *ledger, struct arena *arena, const struct source *source, bool even_early,
                    struct source_memory *memory, int64_t *wait_ms, struct error *err);
/* Extends the leases. held[i] becomes false for each that has passed to another replica. */
status ledger_renew(struct ledger *ledger, const str *ids, size_t count, bool *held, struct error *err);
/* Ends the lease, and stores the memory unless it is NULL. Does nothing if the lease has passed to another replica. */
status ledger_release(struct ledger *ledger, str id, const struct source_memory *memory, struct error *err);

/* Sets seen[i] for each mark that was made before. A mark is kept for as long as it is asked about, and a while more.
 */
status ledger_check(struct ledger *ledger, str id, const uint64_t *marks, size_t count, bool *seen, struct error *err);
status ledger_mark(struct ledger *ledger, str id, const uint64_t *marks, size_t count, struct error *err);

/* 0 if the caller may send a request to the host now, which closes it to all replicas for delay_ms. Otherwise how long
 * it is closed. These two do nothing while Redis is away: the caller also keeps time by itself. */
int64_t ledger_take_turn(struct ledger *ledger, str origin, int64_t delay_ms);
void ledger_pause_host(struct ledger *ledger, str origin, int64_t wait_ms);
