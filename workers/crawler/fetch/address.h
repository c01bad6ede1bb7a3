/* address.h - where links and redirects in fetched content may lead. */
#pragma once

#include <stdbool.h>
#include <sys/socket.h>

/* False for loopback, private, link-local, multicast and reserved addresses, also when IPv6 wraps them. */
bool address_is_public(const struct sockaddr *address);
