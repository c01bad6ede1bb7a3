/* roles.h - what an element's tag and attributes say it is for. These are hints: body.c overrules them by weight of
 * text. */
#pragma once

#include "workers/crawler/document/tree.h"

enum role {
    ROLE_NONE,
    ROLE_BODY,     /* Named as an article's text. */
    ROLE_CLUTTER,  /* Menus, captions, promotions, and what is hidden. */
    ROLE_COMMENTS, /* Prose, but the readers'. */
    ROLE_UNREAD,   /* Scripts, controls and the like: never text. */
};

enum role role_of(const struct node *element);
