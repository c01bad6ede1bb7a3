/* libxml2's own recovery drops text around a fault, and often every entry after it. Feeds are written by templates that
 * paste text between tags, so this reads them the same way: a field runs to its closing tag whatever is inside it, and
 * an entry ends where the next begins. */
#include "workers/crawler/document/repair.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/base/utf8.h"
#include "common/text/markup.h"
#include "workers/crawler/document/tree.h"

enum { MAX_OPEN = 64, MAX_ATTRIBUTES = 64, MAX_NAME_BYTES = 80, MAX_TAG_BYTES = 16384, MAX_INNER_QUOTES = 8 };

static const char ROOTS[] = "rss feed rdf channel urlset sitemapindex opml";
static const char ENTRIES[] = "item entry sitemap";
static const char SHORT_FIELDS[] = "title link guid id pubdate published updated date loc lastmod creator category";
static const char LONG_FIELDS[] = "description summary content encoded subtitle";

struct repair {
    str text;
    size_t at;
    struct buf out;
    str open[MAX_OPEN];
    size_t opened_at[MAX_OPEN]; /* In the output. */
    size_t depth;
    size_t budget_bytes; /* For looking ahead, which keeps the work linear. */
};

static unsigned char byte_at(str text, size_t at) {
    return at < text.len ? (unsigned char)text.ptr[at] : 0;
}

static str name_at(str text, size_t at) {
    size_t end = at;
    if (!isalpha(byte_at(text, at)) && byte_at(text, at) != '_') return STR("");
    for (unsigned char c; (c = byte_at(text, end)) && (isalnum(c) || strchr("-_.:", c));)
        if (++end - at > MAX_NAME_BYTES) return STR("");
    return str_slice(text, at, end);
}

static bool same_name(str a, str b) {
    return a.len == b.len && a.len && strncasecmp(a.ptr, b.ptr, a.len) == 0;
}

/* Whatever its prefix and case. */
static bool is_named(str name, const char *names) {
    char local[MAX_NAME_BYTES];
    size_t len = 0;
    for (size_t i = 0; i < name.len; i++) {
        local[len++] = (char)tolower((unsigned char)name.ptr[i]);
        if (name.ptr[i] == ':') len = 0;
    }
    return word_listed(names, (str){local, len});
}

static size_t find_from(str text, size_t at, const char *needle) {
    size_t found = str_find(str_slice(text, at, SIZE_MAX), str_from(needle));
    return found == STR_NOT_FOUND ? text.len : at + found;
}

str xml_from_root(str text) {
    for (size_t at = 0; (at = find_from(text, at, "<")) < text.len; at++) {
        str rest = str_slice(text, at, SIZE_MAX);
        if (str_starts(rest, "<!--")) at = find_from(text, at, "-->");
        if (is_named(name_at(rest, 1), ROOTS)) return rest;
    }
    return STR("");
}

static void add_character(struct buf *out, int32_t c) {
    if (c == '<' || c == '>' || c == '&' || c == '"') {
        buf_add_text(out, c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : "&quot;");
    } else if (c == '\v' || c == '\f') {
        buf_add_char(out, ' ');
    } else if (c >= ' ' ? c != 0xFFFE && c != 0xFFFF : c == '\n' || c == '\r' || c == '\t') {
        utf8_add(out, c);
    }
}

/* Reads "&#65;" or "&#x41;" at *at. Negative if there is none. */
static int64_t take_numeric_reference(str text, size_t *at) {
    if (byte_at(text, *at) != '&' || byte_at(text, *at + 1) != '#') return -1;
    bool hex = tolower(byte_at(text, *at + 2)) == 'x';
    char digits[12] = {0};
    size_t start = *at + 2 + hex, len = 0;
    for (unsigned char c; len < 11 && (c = byte_at(text, start + len)) && (hex ? isxdigit(c) : isdigit(c));)
        digits[len++] = (char)c;
    if (!len) return -1;
    *at = start + len + (byte_at(text, start + len) == ';');
    return strtoll(digits, NULL, hex ? 16 : 10);
}

/* Returns the offset past the reference at `at`, or past a bare ampersand. */
static size_t add_reference(struct buf *out, str text, size_t at) {
    int64_t c = take_numeric_reference(text, &at);
    if (c >= 0xD800 && c < 0xDC00) { /* An emoji, written as its two UTF-16 halves. */
        size_t after = at;
        int64_t low = take_numeric_reference(text, &after);
        if (low >= 0xDC00 && low < 0xE000) {
            c = 0x10000 + ((c - 0xD800) << 10) + (low - 0xDC00);
            at = after;
        }
    }
    if (c >= 0) {
        if (c <= 0x10FFFF && (c < 0xD800 || c >= 0xE000)) add_character(out, (int32_t)c);
        return at;
    }
    str decoded = {0};
    size_t len = markup_entity(str_slice(text, at, SIZE_MAX), &decoded);
    if (!len) decoded = STR("&");
    for (size_t i = 0; i < decoded.len;) add_character(out, utf8_next(decoded, &i));
    return at + (len ? len : 1);
}

static void add_literal(struct buf *out, str text) {
    for (size_t at = 0; at < text.len;) add_character(out, utf8_next(text, &at));
}

/* Everything but references and CDATA sections is taken literally. */
static void add_text(struct buf *out, str text) {
    for (size_t at = 0; at < text.len;) {
        size_t end = at;
        for (unsigned char c;
             (c = byte_at(text, end)) >= ' ' && c != 0xEF && c != '<' && c != '>' && c != '&' && c != '"' && c != ']';)
            end++;
        buf_add(out, str_slice(text, at, end));
        str rest = str_slice(text, at = end, SIZE_MAX);
        if (str_starts_nocase(rest, "<![CDATA[")) {
            end = find_from(text, at, "]]>");
            str inside = str_slice(text, at + strlen("<![CDATA["), end);
            while (str_starts(inside, "<![CDATA[")) inside = str_slice(inside, strlen("<![CDATA["), SIZE_MAX);
            if (end == text.len && (str_ends(inside, "]]") || str_ends(inside, "]>"))) inside.len -= 2;
            add_literal(out, inside);
            at = end;
        } else if (str_starts(rest, "]]>")) {
            at += 3;
        } else if (str_starts(rest, "&")) {
            at = add_reference(out, text, at);
        } else if (rest.len) {
            add_character(out, utf8_next(text, &at));
        }
    }
}

static void close_down_to(struct repair *r, size_t depth) {
    while (r->depth > depth) {
        str name = r->open[--r->depth];
        buf_printf(&r->out, "</" STR_FMT ">", STR_ARG(name));
    }
}

static void close_named(struct repair *r, str name) {
    for (size_t depth = r->depth; depth--;) {
        if (!same_name(r->open[depth], name)) continue;
        /* The root stays open, because entries are sometimes appended after its end. */
        close_down_to(r, depth ? depth : 1);
        if (!depth) r->opened_at[0] = SIZE_MAX;
        return;
    }
}

static size_t skip_spaces(str text, size_t at) {
    while (isspace(byte_at(text, at))) at++;
    return at;
}

static str take_value(str tag, size_t *at) {
    unsigned char quote = byte_at(tag, *at);
    size_t start = *at;
    if (quote == '"' || quote == '\'') {
        /* A quote ends the value only if the tag's end or another attribute follows. */
        for (size_t end = start + 1, quotes = 0; end < tag.len && byte_at(tag, end) != '\n'; end++) {
            if (byte_at(tag, end) != quote) continue;
            if (++quotes > MAX_INNER_QUOTES) break;
            size_t next = skip_spaces(tag, end + 1);
            str name = name_at(tag, next);
            bool follows = name.len ? byte_at(tag, skip_spaces(tag, next + name.len)) == '='
                                    : byte_at(tag, next) == '>' || str_starts(str_slice(tag, next, SIZE_MAX), "/>");
            if (!follows && !memchr(tag.ptr + start, '>', end - start)) continue;
            if (!follows) break;
            *at = end + 1;
            return str_slice(tag, start + 1, end);
        }
        start++;
    }
    size_t end = start;
    for (unsigned char c; (c = byte_at(tag, end)) && c != '>' && (start > *at ? c != quote : !isspace(c));) end++;
    if (byte_at(tag, end) == '>' && end > start && byte_at(tag, end - 1) == '/') end--;
    *at = end;
    return str_slice(tag, start, end);
}

/* Copies the attributes that start at r->at, and moves past the tag. True if it closes itself. */
static bool add_attributes(struct repair *r) {
    str tag = str_slice(r->text, r->at, r->at + (r->budget_bytes ? MAX_TAG_BYTES : MAX_NAME_BYTES));
    str seen[MAX_ATTRIBUTES];
    size_t count = 0, at = 0;
    while (at < tag.len && tag.ptr[at] != '>' && tag.ptr[at] != '<') {
        str name = name_at(tag, at);
        at += name.len ? name.len : 1;
        if (!name.len || byte_at(tag, skip_spaces(tag, at)) != '=') continue;
        at = skip_spaces(tag, skip_spaces(tag, at) + 1);
        str value = take_value(tag, &at);
        bool repeated = count == MAX_ATTRIBUTES;
        for (size_t i = 0; i < count; i++) repeated |= same_name(seen[i], name);
        if (repeated || !utf8_is_valid(value)) continue;
        seen[count++] = name;
        buf_printf(&r->out, " " STR_FMT "=\"", STR_ARG(name));
        add_text(&r->out, value);
        buf_add_char(&r->out, '"');
    }
    r->at += at + (byte_at(tag, at) == '>');
    while (r->at < r->text.len && (byte_at(r->text, r->at) & 0xC0) == 0x80) r->at++;
    return at && tag.ptr[at - 1] == '/';
}

/* The offset of the field's closing tag. Without one before the entry ends, that of the first tag. */
static size_t field_end(struct repair *r, str name) {
    str reach = str_slice(r->text, 0, r->at + r->budget_bytes);
    size_t at = r->at, first = SIZE_MAX, end = SIZE_MAX;
    for (; end == SIZE_MAX && (at = find_from(reach, at, "<")) < reach.len; at++) {
        if (str_starts(str_slice(reach, at, SIZE_MAX), "<![CDATA[")) {
            size_t close = find_from(reach, at, "]]>");
            str inside = str_slice(reach, at + 1, close);
            bool unclosed = close == reach.len || (str_contains(inside, "<![CDATA[") && str_contains(inside, "</"));
            r->budget_bytes -= inside.len < r->budget_bytes ? inside.len : r->budget_bytes;
            if (!r->budget_bytes) break;
            if (!unclosed) at = close;
            continue;
        }
        bool closing = byte_at(reach, at + 1) == '/';
        str found = name_at(reach, at + 1 + closing);
        if (found.len && first == SIZE_MAX) first = at;
        if (closing && same_name(found, name)) end = at;
        if (closing ? is_named(found, ENTRIES) : same_name(found, name) && !is_named(name, LONG_FIELDS)) break;
    }
    r->budget_bytes -= at - r->at < r->budget_bytes ? at - r->at : r->budget_bytes;
    return end != SIZE_MAX ? end : first != SIZE_MAX ? first : find_from(r->text, r->at, "<");
}

static void open_element(struct repair *r, str name) {
    if (is_named(name, ENTRIES) || (str_is(name, "url") && str_is(r->open[0], "urlset"))) close_named(r, name);
    size_t start = r->out.len;
    r->at += 1 + name.len;
    buf_printf(&r->out, "<" STR_FMT, STR_ARG(name));
    bool empty = add_attributes(r) || r->depth == MAX_OPEN;
    buf_add_text(&r->out, empty && r->depth ? "/>" : ">");
    if (empty && r->depth) return;
    r->opened_at[r->depth] = start;
    r->open[r->depth++] = name;
    if (r->depth == 1) return;
    if (!is_named(name, SHORT_FIELDS) && (!is_named(name, LONG_FIELDS) || str_is(name, "media:content"))) return;
    size_t end = field_end(r, name);
    if (end == r->text.len) { /* It was cut off. */
        r->out.len = r->opened_at[--r->depth];
        r->at = end;
        return;
    }
    add_text(&r->out, str_slice(r->text, r->at, end));
    r->at = end;
    close_down_to(r, r->depth - 1);
    if (byte_at(r->text, end + 1) == '/' && same_name(name_at(r->text, end + 2), name))
        r->at = find_from(r->text, end, ">") + 1;
}

static void take_markup(struct repair *r) {
    str rest = str_slice(r->text, r->at, SIZE_MAX);
    str name = name_at(rest, str_starts(rest, "</") ? 2 : 1);
    if (name.len && rest.ptr[1] != '/') {
        open_element(r, name);
    } else if (name.len) {
        close_named(r, name);
        r->at += 2 + name.len;
        if (byte_at(r->text, skip_spaces(r->text, r->at)) == '>') r->at = skip_spaces(r->text, r->at) + 1;
    } else if (str_starts(rest, "<!--")) {
        r->at = find_from(r->text, r->at, "-->") + 3;
    } else if (str_starts(rest, "<![CDATA[")) {
        size_t end = find_from(r->text, r->at, "]]>");
        add_text(&r->out, str_slice(r->text, r->at, end));
        r->at = end + 3;
    } else {
        add_character(&r->out, '<');
        r->at++;
    }
}

/* A download that broke off must not publish half a headline, or an entry that will come again with its link. */
static void drop_unfinished_entry(struct repair *r) {
    for (size_t depth = 1; depth < r->depth && r->opened_at[0] != SIZE_MAX; depth++) {
        if (!is_named(r->open[depth], ENTRIES) && !str_is(r->open[depth], "url")) continue;
        str entry = str_slice(buf_str(&r->out), r->opened_at[depth], SIZE_MAX);
        if (str_contains(entry, "</title>") && str_contains(entry, "<link")) return;
        r->out.len = r->opened_at[depth];
        r->depth = depth;
    }
}

str xml_repair(struct arena *arena, str text) {
    struct repair r = {.text = text, .out = {.arena = arena}, .budget_bytes = 16 * text.len};
    buf_reserve(&r.out, text.len + text.len / 4);
    while (r.at < text.len) {
        size_t end = find_from(text, r.at, "<");
        add_text(&r.out, str_slice(text, r.at, end));
        r.at = end;
        if (end < text.len) take_markup(&r);
    }
    drop_unfinished_entry(&r);
    close_down_to(&r, 0);
    return buf_str(&r.out);
}
