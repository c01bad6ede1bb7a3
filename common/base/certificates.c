#include "common/base/certificates.h"

#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "common/base/file.h"

static char shipped[PATH_MAX];

static void find_shipped(void) {
    struct arena *arena = arena_new();
    snprintf(shipped, sizeof shipped, "%s", file_find_shipped(arena, ".deps/env/ssl/cacert.pem").ptr);
    arena_free(arena);
}

const char *certificates_file(void) {
    static const char *const variables[] = {"SSL_CERT_FILE", "CURL_CA_BUNDLE"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *path = getenv(variables[i]);
        if (path && *path) return path;
    }
    static const char *const bundles[] = {
        "/etc/ssl/certs/ca-certificates.crt", /* Debian, Ubuntu, Arch */
        "/etc/pki/tls/certs/ca-bundle.crt",   /* Fedora, RHEL */
        "/etc/ssl/ca-bundle.pem",             /* SUSE */
        "/etc/ssl/cert.pem",                  /* Alpine */
    };
    for (size_t i = 0; i < COUNT_OF(bundles); i++)
        if (access(bundles[i], R_OK) == 0) return bundles[i];
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_shipped);
    return *shipped ? shipped : NULL;
}
