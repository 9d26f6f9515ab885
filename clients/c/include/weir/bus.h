/*
 * A client of the Weir bus: publish, subscribe, serve and request.
 *
 * Threads. A weir_bus has a thread of its own for the network, which heartbeats, reconnects and ends overdue calls
 * whatever your code is doing. It never runs your code: handlers run inside weir_dispatch, with no lock held, and may
 * call any function but weir_close. All functions but weir_close may be called from any threads at once. None may be
 * called from a signal handler, or in a forked child on its parent's bus.
 *
 * Ownership. Strings and frames that you pass in are copied before the function returns. What a handler is given lasts
 * until it returns, except for a job, which lasts until it is answered. Each frame that you receive is aligned for any
 * type, and followed by a zero byte that its size does not count.
 */
#ifndef WEIR_BUS_H
#define WEIR_BUS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define WEIR_API __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

typedef struct weir_bus weir_bus;

/* What a function returns. After anything but WEIR_OK, weir_last_error names the cause. */
typedef enum weir_status {
    WEIR_OK = 0,
    WEIR_INVALID = 1,   /* an argument is wrong */
    WEIR_FULL = 2,      /* a queue or table is at its limit, and nothing was taken */
    WEIR_TOO_LARGE = 3, /* the bus would not take a message this large */
    WEIR_TIMED_OUT = 4,
    WEIR_CLOSED = 5, /* the client was shut down */
    WEIR_SYSTEM = 6  /* memory, threads or descriptors ran out */
} weir_status;

/* Describes this thread's last failure. The text lasts until its next one. */
WEIR_API const char *weir_last_error(void);

/* One part of a message. A body is up to 1,023 of them. */
typedef struct weir_frame {
    const void *data;
    size_t size;
} weir_frame;

/* A view of a string, without its zero byte. */
static inline weir_frame weir_text(const char *text) {
    weir_frame frame = {text, strlen(text)};
    return frame;
}

/* Opening and closing */

/* Zero or NULL in a field means its default. An address is tcp://HOST:PORT, HOST:PORT or ipc://PATH. */
typedef struct weir_options {
    const char *host;      /* for each address left out; 127.0.0.1 */
    const char *broker;    /* port 5555 of the host; needed for publishing too */
    const char *publish;   /* port 5556 of the host */
    const char *subscribe; /* port 5557 of the host */
    const char *username;  /* PLAIN credentials, which are not encrypted; none */
    const char *password;
    uint32_t heartbeat_ms; /* from 10 to 3,600,000; three silent intervals end a connection; 2,500 */
    uint32_t linger_ms;    /* how long closing may take to send what is left; 750 */
    size_t max_calls;      /* calls whose outcome has not been handed over; 250,000 */
    size_t queue_bytes;    /* for each of: requests out, replies in, publications out, publications in; 32 MiB */
} weir_options;

/* Makes a client, which connects in the background and is usable at once. options may be NULL. */
WEIR_API weir_status weir_open(const weir_options *options, weir_bus **bus);

/*
 * Waits until the broker is connected, earlier changes to services and subscriptions are in force, and earlier
 * publications have been handed to a live connection.
 */
WEIR_API weir_status weir_sync(weir_bus *bus, uint32_t timeout_ms);

/*
 * Ends each pending call as WEIR_NACK_BROKER_LOST, sends waiting publications and answers for up to linger_ms, and
 * disconnects. weir_dispatch then hands over the last outcomes and returns WEIR_CLOSED, which stops your threads.
 * Returns WEIR_TIMED_OUT if publications were left in the queue. It may be called more than once.
 */
WEIR_API weir_status weir_shutdown(weir_bus *bus);

/*
 * Shuts down, runs the handlers of the last outcomes, and frees the client and any unanswered jobs. No other thread may
 * still be using them. Returns what weir_shutdown does. bus may be NULL.
 */
WEIR_API weir_status weir_close(weir_bus *bus);

typedef struct weir_state {
    bool connected;                /* the broker answers */
    uint64_t connections_lost;     /* if it rises, an unknown number of publications may have been lost */
    uint64_t publications_missed;  /* dropped, here or by the bus, because this subscriber was too slow */
    uint64_t publications_refused; /* taken before the bus had told its limit, then found too large */
    char problem[512];             /* why a connection is down, or empty */
} weir_state;

WEIR_API weir_status weir_get_state(weir_bus *bus, weir_state *state);

/* Running handlers */

/*
 * Runs one handler on this thread, waiting up to timeout_ms for work; a negative value waits for ever. Returns
 * WEIR_TIMED_OUT if there was none, or if a signal cut the wait short. Call it from several threads to run jobs at
 * once.
 */
WEIR_API weir_status weir_dispatch(weir_bus *bus, int timeout_ms);

/*
 * A descriptor for poll, epoll or select. It is readable from when there is work until weir_dispatch finds none. Do not
 * read or close it.
 */
WEIR_API int weir_fd(const weir_bus *bus);

/* Publishing and subscribing: at most once */

typedef struct weir_publication {
    weir_frame topic;
    const weir_frame *frames;
    size_t count;
} weir_publication;

typedef void weir_publication_handler(weir_bus *bus, const weir_publication *publication, void *context);

/* Queues a publication, also while the bus is away. After WEIR_FULL, weir_sync waits for room. */
WEIR_API weir_status weir_publish(weir_bus *bus, const char *topic, const weir_frame *frames, size_t count);

/*
 * Subscribes to the topics that start with the prefix, of up to 1,024 bytes. A client has up to 256 prefixes, with one
 * handler each. Its publications are handled in order and one at a time, however many threads dispatch.
 */
WEIR_API weir_status weir_subscribe(weir_bus *bus, const char *prefix, weir_publication_handler *handler,
                                    void *context);

/* Waits for the handler if another thread is running it. It is not called again, so its context can be freed. */
WEIR_API weir_status weir_unsubscribe(weir_bus *bus, const char *prefix);

/* Requesting: each call that was taken ends in one outcome */

typedef struct weir_request {
    const char *service; /* 1 to 255 bytes of UTF-8, without control characters */
    const weir_frame *frames;
    size_t count;
    uint32_t timeout_ms; /* at least 1; with a silent broker the NACK comes 250 ms after it */
    bool resend;         /* if a worker dies with the job another gets it, so it may run more than once */
} weir_request;

/* A newer bus may give reasons that are not listed here. */
enum {
    WEIR_REPLIED = 0,
    WEIR_NACK_NO_SERVICE = 1,
    WEIR_NACK_EVICTED = 2,
    WEIR_NACK_TIMEOUT = 3,
    WEIR_NACK_WORKER_LOST = 4,
    WEIR_NACK_OVERLOADED = 5,
    WEIR_NACK_FAILED = 6,
    WEIR_NACK_BROKER_LOST = 7,
    WEIR_NACK_TOO_LARGE = 8
};

/* Names a reason in a word or two, such as "no service". */
WEIR_API const char *weir_reason_name(int reason);

typedef struct weir_outcome {
    uint64_t id;
    int reason;       /* WEIR_REPLIED or a NACK's reason */
    const char *text; /* the NACK's detail; may be empty, never NULL */
    const weir_frame *frames;
    size_t count; /* at least 1 for a reply, 0 for a NACK */
} weir_outcome;

typedef void weir_outcome_handler(weir_bus *bus, const weir_outcome *outcome, void *context);

/* Queues a request. If it returns WEIR_OK, and only then, the handler is called once. id may be NULL. */
WEIR_API weir_status weir_call_async(weir_bus *bus, const weir_request *request, weir_outcome_handler *handler,
                                     void *context, uint64_t *id);

/*
 * Makes a request and waits. WEIR_OK means that there is an outcome, which may be a NACK; it is yours to free, and may
 * outlive the bus. It needs no weir_dispatch and runs no handlers.
 */
WEIR_API weir_status weir_call(weir_bus *bus, const weir_request *request, weir_outcome **outcome);

/* Frees an outcome of weir_call. It may be NULL. */
WEIR_API void weir_outcome_free(weir_outcome *outcome);

/* Serving */

typedef struct weir_job {
    const char *service;
    const weir_frame *frames;
    size_t count;          /* at least 1 */
    uint32_t time_left_ms; /* when the handler was called; 0 if the caller set no time-out */
} weir_job;

/* The job must be given to weir_reply or weir_fail once: here, or later from any thread. */
typedef void weir_job_handler(weir_bus *bus, weir_job *job, void *context);

/* Offers a service, with up to `instances` (1 to 65,535) jobs unanswered at once. A client has up to 256 services. */
WEIR_API weir_status weir_serve(weir_bus *bus, const char *service, unsigned instances, weir_job_handler *handler,
                                void *context);

/*
 * Stops offering a service. Jobs that the handler has been given can still be answered, and the others go back to the
 * broker. It waits for the handler if other threads are running it. After that, its context can be freed.
 */
WEIR_API weir_status weir_withdraw(weir_bus *bus, const char *service);

/* Answers a job and frees it, whatever it returns. If the reply cannot be sent, the caller gets a NACK. */
WEIR_API weir_status weir_reply(weir_bus *bus, weir_job *job, const weir_frame *frames, size_t count);

/* Answers a job with WEIR_NACK_FAILED and up to 200 characters of the text, and frees it, whatever it returns. */
WEIR_API weir_status weir_fail(weir_bus *bus, weir_job *job, const char *text);

#ifdef __cplusplus
}
#endif

#endif
