/* date_words.h - the names of months and time zones. For date.c; others use date.h. Words are in lower case,
 * not empty, and end in a NUL. */
#pragma once

#include "common/base/str.h"

/* 1 to 12 for a month's name or an unambiguous start of it, else 0. */
int date_month(str word);

struct zone {
    int offset_minutes;
    enum { SUMMER_NONE, SUMMER_US, SUMMER_EU } summer; /* For "ET" and the like: when it is an hour more. */
};
bool date_zone(str word, struct zone *out);
