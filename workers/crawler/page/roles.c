/* Class names and ids are split into words, at punctuation and at capitals, so that "ad" is found in "inlineAd" and not
 * in "header". */
#include "workers/crawler/page/roles.h"

#include <ctype.h>
#include <string.h>

enum { MAX_NAME_BYTES = 96 };

static const char UNREAD_TAGS[] =
    "script style svg noscript template iframe object embed canvas select textarea button "
    "input label video audio title dialog rt rp map";
static const char CLUTTER_TAGS[] = "nav aside footer header figcaption menu time";
static const char CLUTTER_ROLES[] =
    "navigation banner contentinfo complementary dialog alertdialog search toolbar menu";
static const char CLUTTER_PROPERTIES[] = "author datePublished dateModified caption headline publisher keywords image";

/* Whole words, because longer ones that start so mean something else. */
static const char CLUTTER_WORDS[] =
    "ad ads adv dfp nav menu meta tags date time bio foot tools rail cta aside sns more "
    "print like likes rating vote prev next pager follow hidden hide sr nocontent "
    "banner login poll video player legal labels taxonomy topics categories";
/* These count anywhere in a name. */
static const char *const CLUTTER_PARTS[] = {
    "advert",    "sponsor",    "promo",     "related",   "recommend",     "recirc",     "trending",   "popular",
    "outbrain",  "taboola",    "share",     "sharing",   "newsletter",    "subscri",    "signup",     "sign-up",
    "sidebar",   "side-bar",   "footer",    "navbar",    "navigation",    "breadcrumb", "pagination", "byline",
    "author",    "caption",    "credit",    "copyright", "cookie",        "consent",    "gdpr",       "modal",
    "popup",     "toolbar",    "timestamp", "gallery",   "slideshow",     "carousel",   "teaser",     "read-more",
    "readmore",  "read-next",  "also-read", "see-also",  "screen-reader", "tooltip",    "masthead",   "disclaimer",
    "pullquote", "pull-quote", "social",    "widget",    "metadata",      "reaction",   "donat",      "most-read",
    "mostread",  "tagcloud",
};
static const char *const COMMENT_PARTS[] = {"comment", "disqus", "replies", "respond", "coment", "kommentar"};
static const char *const LOOK_ALIKES[] = {"commentary", "correspond", "shareholder", "subscriber", "authority"};
/* A name that starts so describes the article or the layout, as in "category-social" and "has-sidebar". */
static const char STATES[] = "tag category has with no is not without format type status";
static const char BODY_OWNERS[] = "article entry post story news content blog main body";
static const char BODY_WORDS[] = "body content text txt copy";

/* One class name or id, in lower case with a dash between its words. */
static str spelled_out(str name, char out[static MAX_NAME_BYTES]) {
    size_t len = 0;
    for (size_t i = 0; i < name.len && len + 3 < MAX_NAME_BYTES; i++) {
        unsigned char c = (unsigned char)name.ptr[i];
        bool starts_word = !isalpha(c) || (isupper(c) && i && islower((unsigned char)name.ptr[i - 1]));
        if (starts_word && len && out[len - 1] != '-') out[len++] = '-';
        if (isalpha(c)) out[len++] = (char)tolower(c);
    }
    out[len] = '\0';
    return (str){out, len};
}

static bool has_part(str name, const char *const *parts, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strstr(name.ptr, parts[i])) return true;
    return false;
}
#define HAS_PART(name, parts) has_part(name, parts, COUNT_OF(parts))

static enum role role_of_name(str written) {
    char letters[MAX_NAME_BYTES];
    str name = spelled_out(written, letters);
    if (name.len < 2 || HAS_PART(name, LOOK_ALIKES)) return ROLE_NONE;
    /* A quoted post is part of the story, and what one screen size hides another shows. */
    bool embed = str_contains(name, "embed") && !str_contains(name, "caption");
    if (embed || str_contains(name, "tweet") || str_contains(written, ":")) return ROLE_NONE;
    bool clutter = false, body = str_is(name, "articlebody");
    str previous = STR("");
    for (str rest = name; rest.len;) {
        str word = str_cut(&rest, '-');
        if (word_listed(previous.len ? "has with no without" : STATES, word) && rest.len) return ROLE_NONE;
        bool concealing = str_is(word, "hidden") || str_is(word, "hide");
        clutter |= word_listed(CLUTTER_WORDS, word) && !(concealing && (rest.len || str_is(previous, "overflow")));
        body |= !rest.len && word_listed(BODY_OWNERS, previous) && word_listed(BODY_WORDS, word);
        previous = word;
    }
    if (HAS_PART(name, COMMENT_PARTS)) return ROLE_COMMENTS;
    return clutter || HAS_PART(name, CLUTTER_PARTS) ? ROLE_CLUTTER : body ? ROLE_BODY : ROLE_NONE;
}

static enum role role_of_names(str names, enum role role) {
    while (names.len) {
        enum role named = role_of_name(str_cut(&names, ' '));
        if (named > role) role = named;
    }
    return role;
}

static bool is_hidden(const struct node *element) {
    str style = node_attribute(element, "style");
    return node_attribute(element, "hidden").ptr || str_contains(style, "display:none") ||
           str_contains(style, "display: none") || str_contains(style, "visibility:hidden") ||
           str_contains(style, "visibility: hidden");
}

enum role role_of(const struct node *element) {
    if (node_is(element, UNREAD_TAGS)) return ROLE_UNREAD;
    if (!element->first || node_is(element, "html body")) return ROLE_NONE;
    str property = node_attribute(element, "itemprop");
    if (str_contains(property, "articleBody")) return ROLE_BODY;
    enum role role =
        role_of_names(node_attribute(element, "id"), role_of_names(node_attribute(element, "class"), ROLE_NONE));
    bool clutter = node_is(element, CLUTTER_TAGS) || word_listed(CLUTTER_ROLES, node_attribute(element, "role")) ||
                   word_listed(CLUTTER_PROPERTIES, property) || is_hidden(element);
    return clutter && role < ROLE_CLUTTER ? ROLE_CLUTTER : role;
}
