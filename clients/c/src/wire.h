/* The bytes of the Weir dialect and of pulses, as docs/bus-wire.md gives them. */
#ifndef WB_WIRE_H
#define WB_WIRE_H

#include <weir/bus.h>

enum {
    WB_MAX_FRAMES = 1024,
    WB_MAX_NAME_BYTES = 255,
    WB_MAX_SERVICES = 256,
    WB_MAX_FAILURE_CHARACTERS = 200,
    /* The sizes of buffers for the functions below. */
    WB_HEAD_BYTES = 32 + 4 * WB_MAX_FAILURE_CHARACTERS,
    WB_HELLO_BYTES = 32 + WB_MAX_SERVICES * (3 + WB_MAX_NAME_BYTES)
};

typedef enum wb_command {
    WB_UNKNOWN = 0,
    WB_REQUEST = 1,
    WB_REPLY = 2,
    WB_NACK = 3,
    WB_JOB = 4,
    WB_DONE = 5,
    WB_FAIL = 6,
    WB_HELLO = 7,
    WB_HEARTBEAT = 8,
    WB_DECLINE = 9
} wb_command;

/* A head from the broker. */
typedef struct wb_head {
    wb_command command;
    uint64_t id;            /* the request's id, the job's token, or the session */
    weir_frame text;        /* the NACK's text, or the job's service */
    int reason;             /* NACK */
    uint32_t time_left_ms;  /* JOB */
    bool expired;           /* HEARTBEAT */
    uint32_t largest_bytes; /* HEARTBEAT */
} wb_head;

/* Gives WB_UNKNOWN for whatever is to be ignored. */
wb_head wb_read_head(weir_frame frame);

weir_frame wb_request_head(uint8_t *buffer, uint64_t id, uint32_t timeout_ms, bool resend, const char *service);
weir_frame wb_done_head(uint8_t *buffer, uint64_t token);
weir_frame wb_decline_head(uint8_t *buffer, uint64_t token);

/* Cuts the text, and replaces each byte that is not UTF-8 with a question mark. */
weir_frame wb_fail_head(uint8_t *buffer, uint64_t token, const char *text);

weir_frame wb_hello_head(uint8_t *buffer, uint32_t interval_ms);
weir_frame wb_add_offer(uint8_t *buffer, weir_frame hello, const char *service, uint16_t instances);

typedef struct wb_pulse {
    uint64_t version; /* as given to wb_pulse_topic */
    uint64_t session;
    uint64_t dropped;
} wb_pulse;

weir_frame wb_pulse_topic(uint8_t *buffer, uint32_t interval_ms, uint64_t version);
bool wb_is_pulse_topic(weir_frame topic);
bool wb_read_pulse(const weir_frame *frames, size_t count, wb_pulse *pulse);

/* The bus hangs up on a bad name or an oversized message, which would cost all other calls too. */
weir_status wb_check_name(const char *service);
weir_status wb_check_size(weir_frame head, const weir_frame *frames, size_t count, uint32_t largest_bytes);

#endif
