/*
 * The same as requests_weir.c, with NATS's own C library. A request's id is the last part of its reply subject.
 * Usage: URL WINDOW LEAD_IN SECONDS
 */
#include "load.h"
#include <nats/nats.h>

#define INBOX "r."

static long window;
static atomic_long replies, failures;

static natsConnection *connect_to(const char *url) {
    natsOptions *options;
    natsConnection *connection;
    REQUIRE(natsOptions_Create(&options) == NATS_OK && natsOptions_SetURL(options, url) == NATS_OK);
    /* Otherwise the library holds each write for a millisecond, which pays only with many requests open. */
    REQUIRE(natsOptions_SetSendAsap(options, window < 100) == NATS_OK);
    REQUIRE(natsConnection_Connect(&connection, options) == NATS_OK);
    return connection;
}

static void request(natsConnection *client, long id) {
    static const char body[BODY_BYTES];
    char subject[32];
    snprintf(subject, sizeof subject, INBOX "%ld", id);
    REQUIRE(natsConnection_PublishRequest(client, "echo", subject, body, sizeof body) == NATS_OK);
}

static void on_request(natsConnection *worker, natsSubscription *from, natsMsg *job, void *unused) {
    (void)from, (void)unused;
    REQUIRE(natsConnection_Publish(worker, natsMsg_GetReply(job), natsMsg_GetData(job), BODY_BYTES) == NATS_OK);
    natsMsg_Destroy(job);
}

static void on_reply(natsConnection *client, natsSubscription *from, natsMsg *reply, void *unused) {
    (void)from, (void)unused;
    count(natsMsg_GetDataLength(reply) == BODY_BYTES ? &replies : &failures);
    request(client, atol(natsMsg_GetSubject(reply) + strlen(INBOX)) + window);
    natsMsg_Destroy(reply);
}

int main(int argc, char **argv) {
    natsSubscription *jobs, *answers;
    REQUIRE(argc == 5);
    window = atol(argv[2]);
    natsConnection *worker = connect_to(argv[1]), *client = connect_to(argv[1]);
    REQUIRE(natsConnection_QueueSubscribe(&jobs, worker, "echo", "workers", on_request, NULL) == NATS_OK);
    REQUIRE(natsConnection_Subscribe(&answers, client, INBOX "*", on_reply, NULL) == NATS_OK);
    REQUIRE(natsConnection_Flush(worker) == NATS_OK && natsConnection_Flush(client) == NATS_OK);
    for (long id = 0; id < window; id++) {
        request(client, id);
    }
    measure(argv[3], argv[4], &replies, &failures);
}
