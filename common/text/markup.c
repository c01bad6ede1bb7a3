/* An HTML parser would swallow "a<b and c>d" and the "<Film title>" of Korean headlines, so a tag has to prove itself:
 * by an attribute with a value, by a closing tag, or by being one of the few that are commonly left open. */
#include "common/text/markup.h"

#include <ctype.h>
#include <libxml/HTMLparser.h>
#include <string.h>

#include "common/base/hash.h"

enum { MAX_ATTRIBUTES = 64, MAX_NAME = 40, CACHED_ENTITIES = 128 };

static const char BLOCKS[] = " p br hr div li ul ol dl dt dd h1 h2 h3 h4 h5 h6 tr table blockquote pre center section "
                             "article aside header footer nav main figure figcaption caption html body title ";
static const char SPACES[] = " td th img iframe video audio option ";
static const char LEFT_OPEN[] = " p br hr div li ul ol h1 h2 h3 h4 h5 h6 tr td th tbody table blockquote figure "
                                "figcaption img a b i u em strong span font sub sup wbr ";
static const char HIDDEN[] = " script style noscript template svg head ";

static bool listed(const char *list, str name) {
    char word[MAX_NAME + 3] = " ";
    if (name.len > MAX_NAME) return false;
    for (size_t i = 0; i < name.len; i++) word[i + 1] = (char)tolower((unsigned char)name.ptr[i]);
    word[name.len + 1] = ' ';
    return strstr(list, word) != NULL;
}

static unsigned char byte_at(str text, size_t at) {
    return at < text.len ? (unsigned char)text.ptr[at] : 0;
}

static size_t skip_spaces(str text, size_t at) {
    while (isspace(byte_at(text, at))) at++;
    return at;
}

static size_t skip_name(str text, size_t at) {
    for (unsigned char c; (c = byte_at(text, at)) && (isalnum(c) || strchr("-_:", c));) at++;
    return at;
}

static size_t skip_past(str text, size_t at, str needle) {
    size_t found = str_find(str_slice(text, at, text.len), needle);
    return found == STR_NOT_FOUND ? text.len : at + found + needle.len;
}

static size_t skip_value(str text, size_t at) {
    unsigned char c = byte_at(text, at);
    if (c == '"' || c == '\'') return skip_past(text, at + 1, str_slice(text, at, at + 1));
    while ((c = byte_at(text, at)) && !isspace(c) && c != '>' && c != '<') at++;
    return at;
}

struct attributes {
    size_t end; /* Past the '>', or 0 if they are no attributes. */
    size_t valued, bare;
};

static struct attributes read_attributes(str text, size_t at) {
    struct attributes found = {0};
    while (found.valued + found.bare < MAX_ATTRIBUTES) {
        at = skip_spaces(text, at);
        while (byte_at(text, at) == '/' || (found.valued && byte_at(text, at) == ';')) at = skip_spaces(text, at + 1);
        /* Summaries are often cut off in the middle of a tag. */
        if (byte_at(text, at) == '>' || (at >= text.len && found.valued)) {
            found.end = at < text.len ? at + 1 : text.len;
            break;
        }
        if (!isalpha(byte_at(text, at))) break;
        at = skip_spaces(text, skip_name(text, at));
        if (byte_at(text, at) == '=') {
            at = skip_value(text, skip_spaces(text, at + 1));
            found.valued++;
        } else {
            found.bare++;
        }
    }
    return found;
}

/* The offset past </name>, or 0. */
static size_t find_closing(str text, size_t at, str name, size_t *budget_bytes) {
    str reach = str_slice(text, 0, at + *budget_bytes);
    size_t start = at, end = 0;
    while (!end && (at = skip_past(reach, at, STR("</"))) + name.len < reach.len) {
        if (strncasecmp(text.ptr + at, name.ptr, name.len) == 0 && text.ptr[at + name.len] == '>')
            end = at + name.len + 1;
    }
    *budget_bytes -= at - start;
    return end;
}

static struct markup declaration(str text) {
    if (str_starts(text, "<!--")) return (struct markup){.len = skip_past(text, 4, STR("-->"))};
    if (str_starts(text, "<![CDATA[")) return (struct markup){.len = strlen("<![CDATA[")};
    bool known = str_starts_nocase(text, "<!doctype") || str_starts(text, "<?xml") || str_starts(text, "<![if") ||
                 str_starts(text, "<![endif");
    return (struct markup){.len = known ? skip_past(text, 2, STR(">")) : 0};
}

struct markup markup_tag(str text, size_t *budget_bytes) {
    bool closing = byte_at(text, 1) == '/';
    size_t name_at = closing ? 2 : 1;
    if (!isalpha(byte_at(text, name_at))) return declaration(text);
    str name = str_slice(text, name_at, skip_name(text, name_at));
    if (name.ptr[name.len - 1] == ':') return (struct markup){0}; /* <https://...> */
    struct attributes attributes = read_attributes(text, name_at + name.len);
    size_t end = attributes.end;
    if (!end) return (struct markup){0};

    bool cut_off = text.ptr[end - 1] != '>';
    bool capitalised = isupper(byte_at(name, 0)) && islower(byte_at(name, 1));
    bool usual = !capitalised && listed(LEFT_OPEN, name);
    if (cut_off && (!usual || attributes.bare)) return (struct markup){0};
    bool proven = attributes.valued || (!attributes.bare && (closing || usual || text.ptr[end - 2] == '/'));
    bool hidden = !closing && listed(HIDDEN, name);
    if (hidden || (!proven && !closing)) {
        size_t closed = find_closing(text, end, name, budget_bytes);
        if (!closed && !proven) return (struct markup){0};
        if (closed && hidden) return (struct markup){closed, MARKUP_SPACE};
    } else if (!proven) {
        return (struct markup){0};
    }
    return (struct markup){end, listed(BLOCKS, name)   ? MARKUP_BLOCK
                                : listed(SPACES, name) ? MARKUP_SPACE
                                                       : MARKUP_INLINE};
}

struct entity {
    char reference[MAX_NAME + 1];
    char text[9]; /* At most two code points. Empty if the reference means nothing. */
};

/* libxml2 knows all of HTML5's names and its repairs of numeric references, but only inside its parser. */
static void entity_look_up(struct entity *entity) {
    char page[MAX_NAME + 16];
    int len = snprintf(page, sizeof page, "<p>[%s]", entity->reference);
    htmlDocPtr doc = htmlReadMemory(page, len, NULL, "UTF-8", HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING);
    xmlChar *content = doc ? xmlNodeGetContent(xmlDocGetRootElement(doc)) : NULL;
    str text = str_from((const char *)content);
    text = str_slice(text, 1, text.len ? text.len - 1 : 0);
    /* What is left of "&copyright;" after "&copy" still ends in the semicolon. */
    bool whole = text.len < sizeof entity->text && (text.len == 1 || !str_ends(text, ";"));
    snprintf(entity->text, sizeof entity->text, STR_FMT, STR_ARG(whole ? text : STR("")));
    xmlFree(content);
    xmlFreeDoc(doc);
}

size_t markup_entity(str text, str *decoded) {
    static _Thread_local struct entity cache[CACHED_ENTITIES];
    size_t end = byte_at(text, 1) == '#' ? 2 : 1;
    while (end < MAX_NAME - 1 && isalnum(byte_at(text, end))) end++;
    str reference = str_slice(text, 0, end);
    if (end < 3) return 0;
    if (byte_at(text, end) == ';') {
        reference.len++;
    } else if (byte_at(text, end) == '=' || !listed(" &nbsp &amp &quot ", reference) || isupper(byte_at(text, 1))) {
        return 0;
    }

    struct entity *entity = &cache[hash64(reference, 0) % CACHED_ENTITIES];
    if (!str_is(reference, entity->reference)) {
        snprintf(entity->reference, sizeof entity->reference, STR_FMT, STR_ARG(reference));
        entity_look_up(entity);
    }
    *decoded = str_from(entity->text);
    return decoded->len ? reference.len : 0;
}
