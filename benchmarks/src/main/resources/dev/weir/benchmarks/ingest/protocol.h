/* What fleet.c needs of a protocol. An implementation only turns values into bytes and back, and has no sockets. */
#ifndef PROTOCOL_H
#define PROTOCOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* No packet in either direction is longer. */
#define MAX_PACKET_BYTES 512

struct login {
    const char *user, *password;
    int keep_alive_seconds;
};

struct reading {
    const char *device;
    long sequence;
    int64_t time_ms;
    bool resent;
    const char *payload;
    size_t payload_bytes;
};

enum answer {
    INCOMPLETE,
    ACCEPTED,
    REFUSED,
    ACKNOWLEDGED,
    PONG,
    IGNORED
};

/* Each writes a packet, and returns its end. */
uint8_t *write_login(uint8_t *out, const char *device, const struct login *login);
uint8_t *write_reading(uint8_t *out, const struct reading *reading);
uint8_t *write_ping(uint8_t *out);

/* Reads a packet and moves *in past it, unless it is incomplete. An acknowledgement must be of the sequence given. */
enum answer read_answer(const uint8_t **in, const uint8_t *end, long oldest_in_flight);

#endif
