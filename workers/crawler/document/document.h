/* document.h - something fetched or saved, before it is known to be a feed or a page. */
#pragma once

#include "common/base/error.h"
#include "common/base/str.h"

enum { DOCUMENT_MAX_BYTES = 16 << 20 };

struct document {
    str bytes;
    str url;          /* Where it came from, after redirects and without credentials. May be empty. */
    str content_type; /* The server's header. May be empty. */
};

/* The document as valid UTF-8, unpacked if it is a gzip file. ST_INVALID if that is damaged or inflates past
 * DOCUMENT_MAX_BYTES. */
status document_text(struct arena *arena, const struct document *document, str *out, struct error *err);
