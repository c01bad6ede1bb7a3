#include "workers/crawler/fetch/address.h"

#include <netinet/in.h>
#include <string.h>

#include "common/base/arena.h"

struct range {
    unsigned char start[16];
    unsigned bits;
};

static bool within(const unsigned char *address, struct range range) {
    unsigned whole = range.bits / 8, spare = 8 - range.bits % 8;
    return memcmp(address, range.start, whole) == 0 &&
           (spare == 8 || address[whole] >> spare == range.start[whole] >> spare);
}

static bool is_public_v4(const unsigned char *address) {
    static const struct range special[] = {
        {{0}, 8},
        {{10}, 8},
        {{100, 64}, 10},
        {{127}, 8},
        {{169, 254}, 16},
        {{172, 16}, 12},
        {{192, 0, 0}, 24},
        {{192, 0, 2}, 24},
        {{192, 88, 99}, 24},
        {{192, 168}, 16},
        {{198, 18}, 15},
        {{198, 51, 100}, 24},
        {{203, 0, 113}, 24},
        {{224}, 3},
    };
    for (size_t i = 0; i < COUNT_OF(special); i++)
        if (within(address, special[i])) return false;
    return true;
}

static bool is_public_v6(const unsigned char *address) {
    static const struct range mapped = {{[10] = 0xFF, 0xFF}, 96}, nat64 = {{0, 0x64, 0xFF, 0x9B}, 96};
    static const struct range six_to_four = {{0x20, 0x02}, 16}, global = {{0x20}, 3};
    static const struct range protocols = {{0x20, 0x01}, 23}, examples = {{0x20, 0x01, 0x0D, 0xB8}, 32};
    if (within(address, mapped) || within(address, nat64)) return is_public_v4(address + 12);
    if (within(address, six_to_four)) return is_public_v4(address + 2);
    return within(address, global) && !within(address, protocols) && !within(address, examples);
}

bool address_is_public(const struct sockaddr *address) {
    if (address->sa_family == AF_INET)
        return is_public_v4((const unsigned char *)&((const struct sockaddr_in *)address)->sin_addr);
    return address->sa_family == AF_INET6 && is_public_v6(((const struct sockaddr_in6 *)address)->sin6_addr.s6_addr);
}
