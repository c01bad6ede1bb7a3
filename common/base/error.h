/* error.h - a failure's status says what the caller should do next; its text says what an operator should. */
#pragma once

typedef enum {
    ST_OK,
    ST_INVALID, /* The input is at fault, and trying again cannot help. A worker dead-letters it. */
    ST_RETRY,   /* A dependency is unavailable. A worker waits, then handles the batch again. */
    ST_FATAL,   /* The process is misconfigured or broken, and exits without committing. */
} status;

struct error {
    char text[512];
};

/* Words err (what failed, on which value, and the fix if there is one) and returns st. Arguments may point into err. */
status error_set(struct error *err, status st, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Returns from the enclosing function unless the call gives ST_OK. For functions that hold nothing but arena memory. */
#define TRY(call)                                                                                                      \
    do {                                                                                                               \
        status tried = (call);                                                                                         \
        if (tried != ST_OK) return tried;                                                                              \
    } while (0)
