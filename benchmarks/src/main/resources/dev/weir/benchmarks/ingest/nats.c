/* A publisher's side of NATS, to the JetStream stream "readings". Device and time make each message's id. */
#include "load.h"
#include "protocol.h"
#include <inttypes.h>

static bool starts_with(const uint8_t *line, const char *word) {
    return memcmp(line, word, strlen(word)) == 0;
}

/* NATS does not answer a login, so a ping follows it. */
uint8_t *write_login(uint8_t *out, const char *device, const struct login *login) {
    const char *format =
        "CONNECT {\"verbose\":false,\"headers\":true,\"user\":\"%s\",\"pass\":\"%s\"}\r\nSUB i%s 1\r\n";
    return write_ping(out + sprintf((char *)out, format, login->user, login->password, device));
}

uint8_t *write_reading(uint8_t *out, const struct reading *reading) {
    char headers[64];
    int size = sprintf(headers, "NATS/1.0\r\nNats-Msg-Id: %s/%" PRId64 "\r\n\r\n", reading->device, reading->time_ms);
    out += sprintf((char *)out, "HPUB readings i%s %d %zu\r\n", reading->device, size, size + reading->payload_bytes);
    out = mempcpy(mempcpy(out, headers, size), reading->payload, reading->payload_bytes);
    return mempcpy(out, "\r\n", 2);
}

uint8_t *write_ping(uint8_t *out) {
    return mempcpy(out, "PING\r\n", 6);
}

/* One stream answers in order, and does not repeat the id. The server's own pings may go unanswered for minutes. */
enum answer read_answer(const uint8_t **in, const uint8_t *end, long oldest_in_flight) {
    (void)oldest_in_flight;
    const uint8_t *line = *in, *line_end = memchr(line, '\n', end - line);
    if (line_end == NULL) {
        return INCOMPLETE;
    }
    if (starts_with(line, "MSG ")) {
        const uint8_t *body = line_end + 1, *body_end = memchr(body, '\n', end - body);
        if (body_end == NULL) {
            return INCOMPLETE;
        }
        REQUIRE(starts_with(body, "{\"stream\""));
        *in = body_end + 1;
        return ACKNOWLEDGED;
    }
    *in = line_end + 1;
    if (starts_with(line, "PONG")) {
        return PONG;
    }
    REQUIRE(starts_with(line, "INFO") || starts_with(line, "PING"));
    return IGNORED;
}
