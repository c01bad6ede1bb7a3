#include "workers/crawler/document/tree.h"

#include <string.h>

bool word_listed(const char *words, str word) {
    if (!word.len || !word.ptr[0]) return false;
    for (const char *at = words; (at = strchr(at, word.ptr[0])); at++) {
        if (at != words && at[-1] != ' ') continue;
        size_t same = 1;
        while (same < word.len && at[same] && at[same] == word.ptr[same]) same++;
        if (same == word.len && (at[same] == ' ' || !at[same])) return true;
    }
    return false;
}

const struct node *node_after(const struct node *node, const struct node *within) {
    if (node->first) return node->first;
    while (node != within && !node->next) node = node->parent;
    return node == within ? NULL : node->next;
}

bool node_is(const struct node *node, const char *names) {
    return node && node->name && word_listed(names, str_from(node->name));
}

const struct node *node_child(const struct node *node, const char *names) {
    for (str rest = str_from(names); node && rest.len;) {
        str name = str_cut(&rest, ' ');
        EACH_CHILD (child, node)
            if (child->name && child->name[0] == name.ptr[0] && str_is(name, child->name)) return child;
    }
    return NULL;
}

str node_attribute(const struct node *node, const char *name) {
    for (size_t i = 0; node && i < node->attribute_count; i++)
        if (strcmp(node->attributes[i].name, name) == 0) return node->attributes[i].value;
    return (str){0};
}

str node_first_class(const struct node *node) {
    str names = str_trim(node_attribute(node, "class"));
    return str_cut(&names, ' ');
}

bool node_is_block(const struct node *node) {
    return node_is(node, "div p li br ul ol h1 h2 h3 h4 h5 h6 td th tr tbody thead table caption dl dt dd hr pre "
                         "blockquote center section article aside header footer nav main figure figcaption form "
                         "fieldset address details summary body");
}

bool node_holds(const struct node *outer, const struct node *inner) {
    return outer && inner && inner->index >= outer->index && inner->index < outer->end;
}

static void add_text(struct buf *out, const struct node *node) {
    EACH_CHILD (child, node) {
        if (node_is(child, "script style")) continue;
        bool apart = node_is_block(child);
        if (apart) buf_add_char(out, '\n');
        buf_add(out, child->text);
        add_text(out, child);
        if (apart) buf_add_char(out, '\n');
    }
}

str node_text(struct arena *arena, const struct node *node) {
    if (!node || !node->first) return STR("");
    if (!node->first->name && !node->first->next) return str_trim(node->first->text);
    struct buf out = {.arena = arena};
    add_text(&out, node);
    return str_trim(buf_str(&out));
}
