/* repair.h - makes a feed's XML well-formed. Both functions take valid UTF-8. */
#pragma once

#include "common/base/str.h"

/* The text from the root element of a feed, sitemap or OPML list on, past any declaration, DTD or server's warnings.
 * Empty if there is no such element. */
str xml_from_root(str text);

/* Escapes what should have been, quotes attributes, and balances tags. What the text ends inside is dropped. */
str xml_repair(struct arena *arena, str text);
