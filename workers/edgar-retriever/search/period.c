#include "workers/edgar-retriever/search/period.h"

#include <ctype.h>

#include "common/text/date_words.h"
#include "workers/edgar-retriever/words.h"

enum { FIRST_YEAR = 1990, LAST_YEAR = 2089 };

static int quarter_code(str word) {
    if (word.len < 2) return 0;
    int digit = word.ptr[0] == 'q' ? word.ptr[1] : word.ptr[1] == 'q' ? word.ptr[0] : 0;
    return digit >= '1' && digit <= '4' ? digit - '0' : 0;
}

int period_year(str word) {
    size_t prefix = quarter_code(word) ? 2 : 0;
    if (str_starts(str_slice(word, prefix, word.len), "fy") || str_starts(word, "cy")) prefix += 2;
    str digits = str_slice(word, prefix, word.len);
    int64_t year = 0;
    if (!str_to_int(digits, &year)) return 0;
    if (digits.len == 2 && prefix) year += year >= FIRST_YEAR % 100 ? 1900 : 2000;
    return year >= FIRST_YEAR && year <= LAST_YEAR ? (int)year : 0;
}

static int quarter_of(struct words words, str joined) {
    static const struct {
        const char *phrase;
        int quarter;
    } phrases[] = {
        {" three quarters ", 3},
        {" nine months ", 3},
        {" 9 months ", 3},
        {" first half ", 2},
        {" six months ", 2},
        {" two quarters ", 2},
        {" h1 ", 2},
        {" first quarter ", 1},
        {" second quarter ", 2},
        {" third quarter ", 3},
        {" fourth quarter ", 4},
        {" 1st quarter ", 1},
        {" 2nd quarter ", 2},
        {" 3rd quarter ", 3},
        {" 4th quarter ", 4},
        {" first fiscal quarter ", 1},
        {" second fiscal quarter ", 2},
        {" third fiscal quarter ", 3},
        {" fourth fiscal quarter ", 4},
    };
    for (size_t i = 0; i < words.count; i++)
        if (quarter_code(words.items[i])) return quarter_code(words.items[i]);
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        if (str_contains(joined, phrases[i].phrase)) return phrases[i].quarter;
    return 0;
}

static void read_month(struct arena *arena, str word, struct period *period) {
    static const struct {
        const char *names;
        int month, months;
    } seasons[] = {
        {"early", 1, 4},       {"spring", 3, 3}, {"mid", 5, 4},       {"summer", 6, 3},
        {"autumn|fall", 9, 3}, {"late", 9, 4},   {"calendar", 1, 12},
    };
    if (word.len >= 3 && (period->month = date_month(str_copy(arena, word)))) period->months = 1;
    for (size_t i = 0; i < COUNT_OF(seasons); i++)
        if (word_listed(seasons[i].names, word)) period->month = seasons[i].month, period->months = seasons[i].months;
}

static struct period period_at(struct arena *arena, struct words words, size_t at) {
    str word = words.items[at], before = at ? words.items[at - 1] : STR(""),
        earlier = at > 1 ? words.items[at - 2] : STR("");
    struct period period = {
        .year = period_year(str_is(before, "fy") ? str_printf(arena, "fy" STR_FMT, STR_ARG(word)) : word)};
    /* "Notes due 2030" is no reporting period. */
    if (word_listed("due|by|until|maturing|expiring|beyond", before)) period.year = 0;
    period.fiscal =
        str_contains(word, "fy") || word_listed("fiscal|fy", before) || word_listed("fiscal|financial", earlier);
    bool day_between =
        before.len && ((before.len <= 4 && isdigit((unsigned char)before.ptr[0])) || str_is(before, "of"));
    if (period.year && !period.fiscal) read_month(arena, day_between ? earlier : before, &period);
    return period;
}

static void add_period(struct periods *periods, struct period period) {
    for (size_t i = 0; i < periods->count; i++)
        if (periods->items[i].year == period.year && periods->items[i].month == period.month) return;
    size_t at = periods->count++;
    for (; at && periods->items[at - 1].year < period.year; at--) periods->items[at] = periods->items[at - 1];
    periods->items[at] = period;
}

struct periods periods_of(struct arena *arena, str question) {
    struct words words = words_of(arena, question);
    struct periods periods = {.quarter = quarter_of(words, words_join(arena, words))};
    for (size_t i = 0; i < words.count; i++) {
        struct period period = period_at(arena, words, i);
        if (period.year && periods.count < MAX_PERIODS) add_period(&periods, period);
        periods.forward |=
            word_listed("guid|guidanc|outlook|forecast|expect|expectat|anticipat|plan|target|budget|will",
                        word_stem(arena, words.items[i]));
    }
    return periods;
}
