#include "cli/publish/inputs.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static bool is_news_file(struct arena *arena, str name) {
    static const char *const endings[] = {".json", ".jsonl", ".ndjson", ".csv", ".tsv"};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (str_ends(str_lower(arena, name), endings[i])) return true;
    return false;
}

static int is_visible(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static status add_folder(struct arena *arena, struct inputs *inputs, str folder, struct error *err) {
    struct dirent **entries = NULL;
    int count = scandir(folder.ptr, &entries, is_visible, versionsort);
    if (count < 0) return error_set(err, ST_INVALID, "cannot read the folder %s: %s", folder.ptr, strerror(errno));
    status st = ST_OK;
    for (int i = 0; i < count; i++) {
        str path = str_printf(arena, "%s%s%s", folder.ptr, str_ends(folder, "/") ? "" : "/", entries[i]->d_name);
        free(entries[i]);
        struct stat info;
        /* Links to folders are not followed, since they can form a loop. */
        if (lstat(path.ptr, &info) == 0 && S_ISDIR(info.st_mode)) {
            if (st == ST_OK) st = add_folder(arena, inputs, path, err);
        } else if (is_news_file(arena, path)) {
            *ARENA_PUSH(arena, inputs->paths, inputs->count) = path.ptr;
        }
    }
    free((void *)entries);
    return st;
}

status inputs_add(struct arena *arena, struct inputs *inputs, const char *operand, struct error *err) {
    struct stat info;
    if (strcmp(operand, "-") == 0 || stat(operand, &info) != 0 || !S_ISDIR(info.st_mode)) {
        *ARENA_PUSH(arena, inputs->paths, inputs->count) = operand;
        return ST_OK;
    }
    size_t before = inputs->count;
    TRY(add_folder(arena, inputs, str_from(operand), err));
    if (inputs->count > before) return ST_OK;
    return error_set(err, ST_INVALID, "the folder %s holds no .json, .jsonl, .ndjson, .csv or .tsv file", operand);
}
