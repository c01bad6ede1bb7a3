/* file.h - whole files, and where the ones that ship with the product are. */
#pragma once

#include "common/base/error.h"
#include "common/base/str.h"

/* "-" is standard input. ST_INVALID if it cannot be read or is longer than max_bytes. */
status file_read(struct arena *arena, const char *path, size_t max_bytes, str *out, struct error *err);

/* Maps a file for reading, shared with other processes. Empty, with errno set, if that fails. */
str file_map(const char *path);
void file_unmap(str mapping);

/* Readers see the old content or the new, never a part. ST_FATAL if it cannot be written. */
status file_write_atomic(const char *path, str content, struct error *err);

/* Finds a file or folder that ships with the product, by its path from the checkout's root: in the checkout that the
 * executable was built in, or under share/foresail/ beside an installed bin/. Empty if it is in neither. */
str file_find_shipped(struct arena *arena, const char *path);

/* At file scope: defines `static str name(void)`, which returns a file compiled in, by its path from the root. */
#define EMBED_FILE(name, path)                                                                                         \
    __asm__(".pushsection .rodata\n.balign 64\n" #name "_start: .incbin \"" path "\"\n" #name                          \
            "_end: .byte 0\n.popsection");                                                                             \
    extern const char name##_start[] __attribute__((visibility("hidden")));                                            \
    extern const char name##_end[] __attribute__((visibility("hidden")));                                              \
    static str name(void) {                                                                                            \
        return (str){name##_start, (size_t)((uintptr_t)name##_end - (uintptr_t)name##_start)};                         \
    }                                                                                                                  \
    struct name##_takes_a_semicolon
