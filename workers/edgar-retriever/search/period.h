/* period.h - the times that a question names: "FY24", "the first nine months of 2025", "August 2025". */
#pragma once

#include "common/base/str.h"

enum { MAX_PERIODS = 4 };

struct period {
    int year;
    bool fiscal;       /* Said to be; a bare year may be either. */
    int month, months; /* A calendar month or season: its first month from 1, and its length. Else 0. */
};

struct periods {
    struct period items[MAX_PERIODS]; /* Latest first. */
    size_t count;
    int quarter;  /* 1 to 4, or 0. A year to date counts as its last quarter. */
    bool forward; /* It asks for a forecast, which is in the filing before the period. */
};

struct periods periods_of(struct arena *arena, str question);

/* The year in a folded word such as "2024", "fy24" or "2q24", or 0. */
int period_year(str word);
