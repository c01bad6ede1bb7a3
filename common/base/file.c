#include "common/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

status file_read(struct arena *arena, const char *path, size_t max_bytes, str *out, struct error *err) {
    bool is_stdin = strcmp(path, "-") == 0;
    int fd = is_stdin ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return error_set(err, ST_INVALID, "cannot open %s: %s", path, strerror(errno));

    enum { CHUNK_BYTES = 64 * 1024 };
    struct buf content = {.arena = arena};
    struct stat info;
    if (fstat(fd, &info) == 0 && (size_t)info.st_size <= max_bytes)
        buf_reserve(&content, (size_t)info.st_size + CHUNK_BYTES);
    ssize_t got = 0;
    while (content.len <= max_bytes && (got = read(fd, buf_reserve(&content, CHUNK_BYTES), CHUNK_BYTES)) > 0)
        content.len += (size_t)got;
    int cause = errno;
    if (!is_stdin) close(fd);

    if (got < 0) return error_set(err, ST_INVALID, "cannot read %s: %s", path, strerror(cause));
    if (content.len > max_bytes) return error_set(err, ST_INVALID, "%s is larger than %zu bytes", path, max_bytes);
    *out = buf_str(&content);
    return ST_OK;
}

str file_map(const char *path) {
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) return (str){0};
    size_t size = (size_t)lseek(fd, 0, SEEK_END);
    const char *start = mmap(NULL, size, PROT_READ, MAP_SHARED, fd, 0);
    close(fd);
    return start == MAP_FAILED ? (str){0} : (str){start, size};
}

void file_unmap(str mapping) {
    if (mapping.len) munmap((void *)mapping.ptr, mapping.len);
}

status file_write_atomic(const char *path, str content, struct error *err) {
    /* Renaming over /dev/stdout or a named pipe would replace it, so those are written in place. */
    struct stat info;
    bool in_place = stat(path, &info) == 0 && !S_ISREG(info.st_mode);
    char draft[PATH_MAX];
    snprintf(draft, sizeof draft, "%s.%ld.tmp", path, (long)getpid());
    FILE *file = fopen(in_place ? path : draft, "we");
    if (!file) return error_set(err, ST_FATAL, "cannot write %s: %s", path, strerror(errno));

    bool written = (content.len == 0 || fwrite(content.ptr, content.len, 1, file) == 1) && fflush(file) == 0 &&
                   (in_place || fsync(fileno(file)) == 0);
    if (fclose(file) == 0 && written && (in_place || rename(draft, path) == 0)) return ST_OK;
    status st = error_set(err, ST_FATAL, "cannot write %s: %s", path, strerror(errno));
    unlink(draft);
    return st;
}

str file_find_shipped(struct arena *arena, const char *path) {
    char folder[PATH_MAX] = {0};
    char *name = readlink("/proc/self/exe", folder, sizeof folder - 1) > 0 ? strrchr(folder, '/') : NULL;
    if (!name) return STR("");
    *name = '\0';
    static const char *const roots[] = {"../share/foresail", "../.."};
    for (size_t i = 0; i < COUNT_OF(roots); i++) {
        str candidate = str_printf(arena, "%s/%s/%s", folder, roots[i], path);
        if (access(candidate.ptr, R_OK) == 0) return candidate;
    }
    return STR("");
}
