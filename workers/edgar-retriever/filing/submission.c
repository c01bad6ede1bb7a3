#include "workers/edgar-retriever/filing/submission.h"

#include <ctype.h>
#include <string.h>

/* What lies between two markers, or up to the end if the second is missing. Advances *rest past it. */
static bool between(str *rest, const char *open, const char *close, str *out) {
    size_t from = str_find(*rest, str_from(open));
    if (from == STR_NOT_FOUND) return false;
    str inside = str_slice(*rest, from + strlen(open), rest->len);
    *out = str_slice(inside, 0, str_find(inside, str_from(close)));
    *rest = str_slice(inside, out->len, inside.len);
    return true;
}

static str first_between(str text, const char *open, const char *close) {
    str found = STR("");
    between(&text, open, close, &found);
    return found;
}

bool document_name_is_safe(str name) {
    for (size_t i = 0; i < name.len; i++)
        if (!isalnum((unsigned char)name.ptr[i]) && (!name.ptr[i] || !strchr("._-/", name.ptr[i]))) return false;
    return name.len > 0 && name.len < 200 && isalnum((unsigned char)name.ptr[0]) && !str_contains(name, "..");
}

static struct document describe(str type, str name, str content) {
    type = str_trim(type);
    name = str_trim(name);
    return (struct document){document_name_is_safe(type) ? type : STR(""), document_name_is_safe(name) ? name : STR(""),
                             content};
}

bool submission_next(str *rest, struct document *out) {
    str whole;
    if (!between(rest, "<DOCUMENT>", "</DOCUMENT>", &whole)) return false;
    str head = str_slice(whole, 0, str_find(whole, STR("<TEXT>")));
    *out = describe(first_between(head, "<TYPE>", "\n"), first_between(head, "<FILENAME>", "\n"),
                    first_between(whole, "<TEXT>", "</TEXT>"));
    return true;
}

/* A row is: sequence, description, link, type, size. */
bool index_page_next(str *rest, struct document *out) {
    for (str row, link, cell; between(rest, "<tr", "</tr>", &row);) {
        if (!between(&row, "href=\"", "\"", &link) || !between(&row, "<td", "</td>", &cell)) continue;
        const char *slash = memrchr(link.ptr, '/', link.len);
        str_cut(&cell, '>');
        *out = describe(cell, slash ? str_slice(link, (size_t)(slash - link.ptr) + 1, link.len) : link, STR(""));
        return true;
    }
    return false;
}

bool document_is_report_exhibit(const struct document *document) {
    bool readable = document->name.len == 0 || str_contains(document->name, ".htm") || str_ends(document->name, ".txt");
    str type = document->type;
    return readable && (str_starts(type, "EX-99") || str_is(type, "EX-13") || str_starts(type, "EX-13."));
}

str document_unwrap(str content) {
    struct document document;
    return str_starts(str_trim(content), "<DOCUMENT>") && submission_next(&content, &document) ? document.content
                                                                                               : content;
}
