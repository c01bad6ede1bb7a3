/* crawl.h - the crawler's loop. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "common/base/error.h"

struct crawl_options {
    char **urls; /* In place of FORESAIL_SOURCES. */
    size_t url_count;
    bool once; /* Poll every source now, due or not, and return. Fails if no source could be read, or on an outage. */
    bool pipe;
};

/* Returns after a stop request, having stored what was acknowledged and given up its leases. */
status crawl_run(const struct crawl_options *options, struct error *err);
