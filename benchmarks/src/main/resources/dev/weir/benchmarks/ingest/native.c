/* A device's side of Weir's native protocol, with one reading in each frame. The user name is not used. */
#include "load.h"
#include "protocol.h"

#define ID_PREFIX "sim-"
#define MEDIA_TYPE "application/json"

enum type {
    HELLO = 0x01,
    DATA = 0x02,
    PING = 0x03,
    WELCOME = 0x81,
    ACK = 0x82,
    BUSY = 0x83,
    PING_ANSWER = 0x85
};
enum {
    MAGIC = 0x57,
    VERSION = 1,
    HEAD_BYTES = 6,
    CRC_BYTES = 4
};

static uint32_t crc_of(const uint8_t *bytes, const uint8_t *end) {
    static uint32_t table[256];
    if (table[1] == 0) {
        for (uint32_t byte = 0; byte < 256; byte++) {
            table[byte] = byte;
            for (int bit = 0; bit < 8; bit++) {
                table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
            }
        }
    }
    uint32_t crc = UINT32_MAX;
    for (; bytes < end; bytes++) {
        crc = crc >> 8 ^ table[(crc ^ *bytes) & 0xff];
    }
    return ~crc;
}

static uint8_t *put_number(uint8_t *out, uint64_t value, int bytes) {
    while (bytes-- > 0) {
        *out++ = value >> 8 * bytes;
    }
    return out;
}

static uint32_t get_u32(const uint8_t *in) {
    return (uint32_t)in[0] << 24 | in[1] << 16 | in[2] << 8 | in[3];
}

static uint8_t *put_string(uint8_t *out, const char *prefix, const char *text) {
    *out++ = strlen(prefix) + strlen(text);
    return mempcpy(mempcpy(out, prefix, strlen(prefix)), text, strlen(text));
}

/* Puts the head and the CRC around a body that is in place already. */
static uint8_t *finish_frame(uint8_t *frame, enum type type, uint8_t *body_end) {
    frame[0] = MAGIC;
    frame[1] = type;
    put_number(frame + 2, body_end - frame - HEAD_BYTES, 4);
    return put_number(body_end, crc_of(frame + 1, body_end), CRC_BYTES);
}

uint8_t *write_login(uint8_t *frame, const char *device, const struct login *login) {
    uint8_t *out = put_number(frame + HEAD_BYTES, VERSION, 1);
    out = put_string(out, ID_PREFIX, device);
    out = put_string(out, "", login->password);
    return finish_frame(frame, HELLO, put_string(out, "", MEDIA_TYPE));
}

uint8_t *write_reading(uint8_t *frame, const struct reading *reading) {
    uint8_t *out = put_number(frame + HEAD_BYTES, reading->sequence + 1, 4);
    out = put_number(out, 1, 2);
    out = put_number(out, reading->sequence, 8);
    out = put_number(out, reading->time_ms, 8);
    out = put_number(out, reading->payload_bytes, 4);
    return finish_frame(frame, DATA, mempcpy(out, reading->payload, reading->payload_bytes));
}

uint8_t *write_ping(uint8_t *frame) {
    return finish_frame(frame, PING, frame + HEAD_BYTES);
}

enum answer read_answer(const uint8_t **in, const uint8_t *end, long oldest_in_flight) {
    const uint8_t *frame = *in;
    if (end - frame < HEAD_BYTES || end - frame < HEAD_BYTES + get_u32(frame + 2) + CRC_BYTES) {
        return INCOMPLETE;
    }
    const uint8_t *body = frame + HEAD_BYTES, *body_end = body + get_u32(frame + 2);
    REQUIRE(frame[0] == MAGIC && get_u32(body_end) == crc_of(frame + 1, body_end));
    *in = body_end + CRC_BYTES;
    switch (frame[1]) {
    case WELCOME:
        return ACCEPTED;
    case BUSY:
        return REFUSED;
    case PING_ANSWER:
        return PONG;
    default:
        REQUIRE(frame[1] == ACK && get_u32(body) == oldest_in_flight + 1);
        return ACKNOWLEDGED;
    }
}
