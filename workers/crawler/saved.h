/* saved.h - --parse and --extract: a saved feed or page as --pipe lines, with no network and no Redis. */
#pragma once

#include "common/base/error.h"

/* `url` is where the file came from, or NULL. */
status saved_feed_print(const char *path, const char *url, struct error *err);
status saved_page_print(const char *path, const char *url, struct error *err);
