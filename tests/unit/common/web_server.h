/* web_server.h - a loopback server for tests of the HTTP client. Each path behaves in one way. */
#pragma once

#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdatomic.h>
#include <stdio.h>
#include <zlib.h>

#include "common/base/clock.h"
#include "tests/unit/unit.h"

enum { INFLATED_BYTES = 1 << 20 };

struct web_server {
    struct MHD_Daemon *daemon;
    struct arena *arena; /* The server thread's. */
    char origin[32];
    atomic_int connections, requests;
};

static str deflated_zeros(struct arena *arena) {
    z_stream stream = {
        .next_in = ARENA_NEW(arena, Bytef, INFLATED_BYTES), .avail_in = INFLATED_BYTES, .avail_out = 4096};
    Bytef *out = stream.next_out = ARENA_NEW(arena, Bytef, stream.avail_out);
    deflateInit2(&stream, Z_BEST_COMPRESSION, Z_DEFLATED, MAX_WBITS + 16, 8, Z_DEFAULT_STRATEGY);
    deflate(&stream, Z_FINISH);
    deflateEnd(&stream);
    return (str){(char *)out, stream.total_out};
}

static enum MHD_Result send_reply(struct MHD_Connection *connection, unsigned code, str body, const char *header,
                                  const char *value) {
    struct MHD_Response *response = MHD_create_response_from_buffer_copy(body.len, body.ptr);
    if (header) MHD_add_response_header(response, header, value);
    enum MHD_Result result = MHD_queue_response(connection, code, response);
    MHD_destroy_response(response);
    return result;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the library fixes the signature. */
static ssize_t write_nothing_yet(void *context, uint64_t at, char *into, size_t room) {
    (void)context, (void)at, (void)into, (void)room;
    clock_sleep_ms(5);
    return 0;
}

static enum MHD_Result stay_silent(struct MHD_Connection *connection) {
    struct MHD_Response *response =
        MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, 64, write_nothing_yet, NULL, NULL);
    enum MHD_Result result = MHD_queue_response(connection, 200, response);
    MHD_destroy_response(response);
    return result;
}

static enum MHD_Result serve(void *context, struct MHD_Connection *connection, const char *url, const char *method,
                             const char *version, const char *upload, size_t *upload_len, void **request) {
    (void)version;
    struct web_server *server = context;
    struct buf *body = *request;
    if (!body) {
        *request = body = ARENA_NEW(server->arena, struct buf, 1);
        body->arena = server->arena;
        server->requests++;
        return MHD_YES;
    }
    if (*upload_len) {
        buf_add(body, (str){upload, *upload_len});
        *upload_len = 0;
        return MHD_YES;
    }
    str path = str_from(url);
    if (str_is(path, "/silent")) return stay_silent(connection);
    if (str_is(path, "/hang-up")) return MHD_NO;
    if (str_is(path, "/missing")) return send_reply(connection, 404, STR("gone"), NULL, NULL);
    if (str_is(path, "/gzip"))
        return send_reply(connection, 200, deflated_zeros(server->arena), "Content-Encoding", "gzip");
    if (str_is(path, "/loop")) return send_reply(connection, 302, STR(""), "Location", "/loop");
    if (str_is(path, "/go"))
        return send_reply(connection, 301, STR("moved"), "Location",
                          MHD_lookup_connection_value(connection, MHD_GET_ARGUMENT_KIND, "to"));
    const char *agent = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "User-Agent");
    return send_reply(connection, 200, str_printf(server->arena, "%s %s " STR_FMT, method, url, STR_ARG(buf_str(body))),
                      "X-Agent", agent);
}

static enum MHD_Result count_connection(void *context, const struct sockaddr *address, socklen_t len) {
    (void)address, (void)len;
    ((struct web_server *)context)->connections++;
    return MHD_YES;
}

static void web_server_start(struct web_server *server, const char *ip) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = inet_addr(ip)};
    server->arena = arena_new();
    server->daemon = MHD_start_daemon(MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_ITC, 0, count_connection, server, serve,
                                      server, MHD_OPTION_SOCK_ADDR, &address, MHD_OPTION_END);
    assert_non_null(server->daemon);
    snprintf(server->origin, sizeof server->origin, "%s:%u", ip,
             MHD_get_daemon_info(server->daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
}

static void web_server_stop(struct web_server *server) {
    MHD_stop_daemon(server->daemon);
    arena_free(server->arena);
}
