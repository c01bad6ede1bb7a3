/* inputs.h - the files that a command's operands stand for. */
#pragma once

#include "common/base/error.h"
#include "common/base/str.h"

struct inputs {
    const char **paths;
    size_t count;
};

/* Adds a file or "-" as it is, and a folder as the news files in and below it, in the order of their names and without
 * hidden ones. ST_INVALID for a folder that cannot be read or holds none. */
status inputs_add(struct arena *arena, struct inputs *inputs, const char *operand, struct error *err);
