#include "wire.h"

#include "error.h"

#include <inttypes.h>

static const uint8_t MAGIC[] = {'W', 'E', 'I', 'R', 1};
static const uint8_t PULSE[] = {0xFF, 'w', 'e', 'i', 'r'};

enum {
    FLAG_RESEND = 1,
    FLAG_EXPIRED = 1
};

typedef struct reader {
    const uint8_t *at;
    size_t left;
    bool overrun;
} reader;

static weir_frame get_bytes(reader *in, size_t size) {
    if (size > in->left) {
        in->overrun = true;
        size = 0;
    }
    weir_frame bytes = {in->at, size};
    in->at += size;
    in->left -= size;
    return bytes;
}

static uint64_t get_number(reader *in, size_t size) {
    weir_frame bytes = get_bytes(in, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.size; i++) {
        value = value << 8 | ((const uint8_t *)bytes.data)[i];
    }
    return value;
}

static uint8_t *put_bytes(uint8_t *at, const void *data, size_t size) {
    memcpy(at, data, size);
    return at + size;
}

static uint8_t *put_number(uint8_t *at, uint64_t value, size_t size) {
    while (size-- > 0) {
        *at++ = (uint8_t)(value >> 8 * size);
    }
    return at;
}

static uint8_t *put_name(uint8_t *at, const char *name) {
    size_t size = strlen(name);
    return put_bytes(put_number(at, size, 1), name, size);
}

static uint8_t *put_command(uint8_t *at, wb_command command) {
    return put_number(put_bytes(at, MAGIC, sizeof MAGIC), command, 1);
}

static weir_frame written(const uint8_t *start, const uint8_t *end) {
    return (weir_frame){start, (size_t)(end - start)};
}

/* Returns the size of the UTF-8 character at the start of the string, or 0 if there is none. */
static size_t decode(const char *text, uint32_t *character) {
    static const uint32_t LOWEST[] = {0, 1, 0x80, 0x800, 0x10000};
    uint8_t lead = (uint8_t)text[0];
    size_t size = lead < 0x80 ? 1 : lead < 0xC0 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : lead < 0xF8 ? 4 : 0;
    uint32_t value = size == 1 ? lead : lead & (0x7Fu >> size);
    for (size_t i = 1; i < size; i++) {
        uint8_t next = (uint8_t)text[i];
        if ((next & 0xC0) != 0x80) {
            return 0;
        }
        value = value << 6 | (next & 0x3Fu);
    }
    *character = value;
    bool is_surrogate = value >= 0xD800 && value <= 0xDFFF;
    return value < LOWEST[size] || value > 0x10FFFF || is_surrogate ? 0 : size;
}

wb_head wb_read_head(weir_frame frame) {
    const wb_head unknown = {.command = WB_UNKNOWN};
    if (frame.size < sizeof MAGIC || memcmp(frame.data, MAGIC, sizeof MAGIC) != 0) {
        return unknown;
    }
    reader in = {frame.data, frame.size, false};
    get_bytes(&in, sizeof MAGIC);
    wb_head head = {.command = (wb_command)get_number(&in, 1)};
    head.id = get_number(&in, 8);
    switch (head.command) {
    case WB_REPLY:
        break;
    case WB_NACK:
        head.reason = (int)get_number(&in, 1);
        head.text = get_bytes(&in, in.left);
        if (head.reason == WEIR_REPLIED) {
            return unknown;
        }
        break;
    case WB_JOB:
        head.time_left_ms = (uint32_t)get_number(&in, 4);
        head.text = get_bytes(&in, (size_t)get_number(&in, 1));
        break;
    case WB_HEARTBEAT:
        head.expired = (get_number(&in, 1) & FLAG_EXPIRED) != 0;
        head.largest_bytes = (uint32_t)get_number(&in, 4);
        break;
    default:
        return unknown;
    }
    return in.overrun ? unknown : head;
}

weir_frame wb_request_head(uint8_t *buffer, uint64_t id, uint32_t timeout_ms, bool resend, const char *service) {
    uint8_t *at = put_number(put_command(buffer, WB_REQUEST), id, 8);
    at = put_number(at, timeout_ms, 4);
    at = put_number(at, resend ? FLAG_RESEND : 0, 1);
    return written(buffer, put_name(at, service));
}

weir_frame wb_done_head(uint8_t *buffer, uint64_t token) {
    return written(buffer, put_number(put_command(buffer, WB_DONE), token, 8));
}

weir_frame wb_decline_head(uint8_t *buffer, uint64_t token) {
    return written(buffer, put_number(put_command(buffer, WB_DECLINE), token, 8));
}

weir_frame wb_fail_head(uint8_t *buffer, uint64_t token, const char *text) {
    uint8_t *at = put_number(put_command(buffer, WB_FAIL), token, 8);
    for (int characters = 0; *text != '\0' && characters < WB_MAX_FAILURE_CHARACTERS; characters++) {
        uint32_t character;
        size_t size = decode(text, &character);
        at = size == 0 ? put_number(at, '?', 1) : put_bytes(at, text, size);
        text += size == 0 ? 1 : size;
    }
    return written(buffer, at);
}

weir_frame wb_hello_head(uint8_t *buffer, uint32_t interval_ms) {
    return written(buffer, put_number(put_command(buffer, WB_HELLO), interval_ms, 4));
}

weir_frame wb_add_offer(uint8_t *buffer, weir_frame hello, const char *service, uint16_t instances) {
    return written(buffer, put_name(put_number(buffer + hello.size, instances, 2), service));
}

weir_frame wb_pulse_topic(uint8_t *buffer, uint32_t interval_ms, uint64_t version) {
    uint8_t *at = put_number(put_bytes(buffer, PULSE, sizeof PULSE), interval_ms, 4);
    return written(buffer, put_number(at, version, 8));
}

bool wb_is_pulse_topic(weir_frame topic) {
    return topic.size >= sizeof PULSE && memcmp(topic.data, PULSE, sizeof PULSE) == 0;
}

bool wb_read_pulse(const weir_frame *frames, size_t count, wb_pulse *pulse) {
    if (count < 2 || !wb_is_pulse_topic(frames[0])) {
        return false;
    }
    reader topic = {frames[0].data, frames[0].size, false};
    reader body = {frames[1].data, frames[1].size, false};
    get_bytes(&topic, sizeof PULSE + 4);
    pulse->version = get_number(&topic, 8);
    pulse->session = get_number(&body, 8);
    pulse->dropped = get_number(&body, 8);
    return !topic.overrun && !body.overrun;
}

weir_status wb_check_name(const char *service) {
    size_t bytes = strlen(service);
    if (bytes == 0 || bytes > WB_MAX_NAME_BYTES) {
        return wb_error(WEIR_INVALID, "a service name takes 1 to %d bytes, not %zu", WB_MAX_NAME_BYTES, bytes);
    }
    for (size_t at = 0, size; at < bytes; at += size) {
        uint32_t character;
        size = decode(service + at, &character);
        if (size == 0) {
            return wb_error(WEIR_INVALID, "the service name is not UTF-8 at byte %zu", at);
        }
        if (character < 0x20 || (character >= 0x7F && character <= 0x9F)) {
            return wb_error(WEIR_INVALID, "the service name has a control character at byte %zu", at);
        }
    }
    return WEIR_OK;
}

static uint64_t framed_size(weir_frame frame) {
    return (uint64_t)frame.size + (frame.size <= UINT8_MAX ? 2 : 9);
}

weir_status wb_check_size(weir_frame head, const weir_frame *frames, size_t count, uint32_t largest_bytes) {
    if (count >= WB_MAX_FRAMES) {
        return wb_error(WEIR_TOO_LARGE, "the body has %zu frames; the limit is %d", count, WB_MAX_FRAMES - 1);
    }
    uint64_t bytes = framed_size(head);
    for (size_t i = 0; i < count; i++) {
        bytes += framed_size(frames[i]);
    }
    if (bytes > largest_bytes) {
        return wb_error(WEIR_TOO_LARGE, "the message takes %" PRIu64 " bytes; the bus's limit is %" PRIu32, bytes,
                        largest_bytes);
    }
    return WEIR_OK;
}

const char *weir_reason_name(int reason) {
    static const char *const NAMES[] = {"replied",    "no service", "evicted",     "timeout",  "worker lost",
                                        "overloaded", "failed",     "broker lost", "too large"};
    return reason >= 0 && (size_t)reason < sizeof NAMES / sizeof *NAMES ? NAMES[reason] : "unknown";
}
