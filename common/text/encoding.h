/* encoding.h - turns a document's bytes into UTF-8, trusting the bytes more than the labels that came with them. */
#pragma once

#include <iconv.h>

#include "common/base/str.h"

/* "UTF-16LE" and the like if the first four bytes show such an encoding, by a byte order mark or by NULs. Else NULL. */
const char *encoding_wide(str bytes);

/* Opens a converter from the named encoding to UTF-8. False if the name is NULL or unknown. */
bool decoder_open(const char *name, iconv_t *out);

/* Valid UTF-8 without a byte order mark; it may be `bytes` itself. `header` and `declared` are the labels that the
 * server and the document gave, either of which may be empty, unknown or wrong. */
str encoding_to_utf8(struct arena *arena, str bytes, str header, str declared);
