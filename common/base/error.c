#include "common/base/error.h"

#include <stdarg.h>
#include <stdio.h>

status error_set(struct error *err, status st, const char *format, ...) {
    struct error worded;
    va_list args;
    va_start(args, format);
    vsnprintf(worded.text, sizeof worded.text, format, args);
    va_end(args);
    *err = worded;
    return st;
}
