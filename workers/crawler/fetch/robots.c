#include "workers/crawler/fetch/robots.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_DELAY_S = 60 };

/* One spelling for rules and paths alike: what needs escaping is escaped, in capitals, and nothing else is. */
static void add_normalised(struct buf *out, str path) {
    for (size_t at = 0; at < path.len; at++) {
        unsigned char c = (unsigned char)path.ptr[at];
        bool escaped = c == '%' && at + 2 < path.len && isxdigit((unsigned char)path.ptr[at + 1]) &&
                       isxdigit((unsigned char)path.ptr[at + 2]);
        if (escaped) c = (unsigned char)strtol((char[]){path.ptr[at + 1], path.ptr[at + 2], 0}, NULL, 16);
        if (escaped) at += 2;
        if (c <= ' ' || c >= 0x7F || (escaped && !isalnum(c) && !strchr("-._~", c))) {
            buf_printf(out, "%%%02X", c);
        } else {
            buf_add_char(out, (char)c);
        }
    }
}

struct group {
    struct buf rules;
    double delay_s;
    bool current, found;
};

static void read_rule(struct group *group, str field, str value) {
    if (!group->current || !value.len) return;
    bool allow = str_is_nocase(field, "allow");
    if (str_is_nocase(field, "crawl-delay")) {
        if (!str_to_double(value, &group->delay_s) || group->delay_s < 0) group->delay_s = 0;
    } else if (allow || str_is_nocase(field, "disallow")) {
        buf_add_char(&group->rules, allow ? '+' : '-');
        add_normalised(&group->rules, value);
        buf_add_char(&group->rules, '\n');
    }
}

static str take_line(str *text) {
    size_t end = 0;
    while (end < text->len && text->ptr[end] != '\n' && text->ptr[end] != '\r') end++;
    str line = str_slice(*text, 0, end);
    *text = str_slice(*text, end + 1, SIZE_MAX);
    return str_cut(&line, '#');
}

struct robots robots_parse(struct arena *arena, str text, const char *agent) {
    struct group own = {.rules = {.arena = arena}}, all = own;
    if (str_starts(text, "\uFEFF")) text = str_slice(text, 3, SIZE_MAX);
    for (bool naming = false; text.len;) {
        str value = take_line(&text), field = str_trim(str_cut(&value, ':'));
        value = str_trim(value);
        if (str_is_nocase(field, "user-agent")) {
            str name = str_cut(&value, '/');
            own.current = (naming && own.current) || str_is_nocase(name, agent);
            all.current = (naming && all.current) || str_is(name, "*");
            own.found |= own.current;
            naming = true;
        } else if (field.len && !str_is_nocase(field, "sitemap")) {
            naming = false;
            read_rule(&own, field, value);
            read_rule(&all, field, value);
        }
    }
    struct group *group = own.found ? &own : &all;
    double delay_s = group->delay_s < LONGEST_DELAY_S ? group->delay_s : LONGEST_DELAY_S;
    return (struct robots){buf_str(&group->rules), (int64_t)(delay_s * 1000)};
}

/* Taking each piece between stars at its first place is enough, and takes no backtracking. */
static bool matches(str pattern, str path) {
    bool anchored = str_ends(pattern, "$");
    pattern.len -= anchored;
    for (bool first = true;; first = false) {
        bool last = !str_contains(pattern, "*");
        str piece = str_cut(&pattern, '*');
        size_t at = first                                       ? 0
                    : last && anchored && path.len >= piece.len ? path.len - piece.len
                                                                : str_find(path, piece);
        if (at == STR_NOT_FOUND || !str_eq(str_slice(path, at, at + piece.len), piece)) return false;
        path = str_slice(path, at + piece.len, SIZE_MAX);
        if (last) return !anchored || !path.len;
    }
}

bool robots_allow(struct arena *arena, const struct robots *robots, str url) {
    if (!robots->rules.len) return true;
    url = str_cut(&url, '#');
    size_t start = str_starts_nocase(url, "https") ? strlen("https://") : strlen("http://");
    while (start < url.len && url.ptr[start] != '/' && url.ptr[start] != '?') start++;
    struct buf path = {.arena = arena};
    if (start >= url.len || url.ptr[start] != '/') buf_add_char(&path, '/');
    add_normalised(&path, str_slice(url, start, SIZE_MAX));

    str best = STR("+");
    for (str rules = robots->rules; rules.len;) {
        str rule = str_cut(&rules, '\n');
        bool outranks = rule.len > best.len || (rule.len == best.len && rule.ptr[0] == '+');
        if (outranks && matches(str_slice(rule, 1, SIZE_MAX), buf_str(&path))) best = rule;
    }
    return best.ptr[0] == '+';
}
