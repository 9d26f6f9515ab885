/* What a real broker does too rarely to be tested against one. The test plays the broker on a ROUTER socket. */
#include "fixture.h"

#include <zmq.h>

#define SEND(broker, literal) send_head(broker, literal, sizeof literal - 1)
#define HEARTBEAT(session, flags) "WEIR\1\10\0\0\0\0\0\0\0" session flags "\0\20\0\0"

enum {
    REQUEST = 1,
    HELLO = 7
};

typedef struct script {
    void *context;
    void *socket;
    weir_bus *client;
    char peer[256];
    size_t peer_size;
} script;

/* Skips to the next message with this command, and returns the size of its head. */
static int expect(script *broker, uint8_t command) {
    uint8_t head[512];
    int size;
    do {
        int peer_size = zmq_recv(broker->socket, broker->peer, sizeof broker->peer, 0);
        CHECK(peer_size > 0);
        broker->peer_size = (size_t)peer_size;
        size = zmq_recv(broker->socket, head, sizeof head, 0);
        int more;
        while (zmq_getsockopt(broker->socket, ZMQ_RCVMORE, &more, &(size_t){sizeof more}) == 0 && more) {
            zmq_recv(broker->socket, &more, sizeof more, 0);
        }
    } while (head[5] != command);
    return size;
}

static void send_head(script *broker, const char *head, size_t size) {
    zmq_send(broker->socket, broker->peer, broker->peer_size, ZMQ_SNDMORE);
    zmq_send(broker->socket, head, size, 0);
}

static script begin(void) {
    script broker = {.context = zmq_ctx_new()};
    char address[64];
    broker.socket = zmq_socket(broker.context, ZMQ_ROUTER);
    zmq_setsockopt(broker.socket, ZMQ_RCVTIMEO, &(int){PATIENCE_MS}, sizeof(int));
    zmq_setsockopt(broker.socket, ZMQ_LINGER, &(int){0}, sizeof(int));
    CHECK_EQUAL(zmq_bind(broker.socket, "tcp://127.0.0.1:*"), 0);
    zmq_getsockopt(broker.socket, ZMQ_LAST_ENDPOINT, address, &(size_t){sizeof address});
    CHECK_OK(weir_open(&(weir_options){.broker = address, .heartbeat_ms = 3600000}, &broker.client));
    expect(&broker, HELLO);
    SEND(&broker, HEARTBEAT("\1", "\0"));
    return broker;
}

static void finish(script *broker) {
    CHECK_OK(weir_close(broker->client));
    zmq_close(broker->socket);
    zmq_ctx_term(broker->context);
}

TEST(junk_and_a_second_answer_are_ignored_and_a_new_reason_is_passed_on) {
    script broker = begin();
    result first = {0}, second = {0};
    call_later(broker.client, "any", "", &first);
    call_later(broker.client, "any", "", &second);
    expect(&broker, REQUEST);
    expect(&broker, REQUEST);
    SEND(&broker, "");
    SEND(&broker, "WEIR\1\2\0");
    SEND(&broker, "WEIR\1\77\0\0\0\0\0\0\0\1");
    SEND(&broker, "WEIR\1\3\0\0\0\0\0\0\0\1\143new");
    SEND(&broker, "WEIR\1\2\0\0\0\0\0\0\0\1");
    SEND(&broker, "WEIR\1\2\0\0\0\0\0\0\0\2");
    DISPATCH_UNTIL(broker.client, second.times == 1);
    finish(&broker);
    CHECK_EQUAL(first.times, 1);
    CHECK_EQUAL(first.reason, 99);
    CHECK_TEXT(first.text, "new");
    CHECK_EQUAL(second.reason, WEIR_REPLIED);
}

TEST(a_changed_session_ends_the_calls_of_the_last_one) {
    script broker = begin();
    result ended = {0};
    call_later(broker.client, "any", "", &ended);
    expect(&broker, REQUEST);
    SEND(&broker, HEARTBEAT("\2", "\0"));
    DISPATCH_UNTIL(broker.client, ended.times == 1);
    CHECK_EQUAL(ended.reason, WEIR_NACK_BROKER_LOST);
    finish(&broker);
}

TEST(an_expired_worker_registers_again_at_once_and_drops_the_jobs_taken_from_it) {
    script broker = begin();
    CHECK_OK(weir_serve(broker.client, "echo", 1, echo, NULL));
    int hello_size = expect(&broker, HELLO);
    SEND(&broker, "WEIR\1\4\0\0\0\0\0\0\0\1\0\0\0\0\4echo");
    SEND(&broker, HEARTBEAT("\1", "\1"));
    CHECK_EQUAL(expect(&broker, HELLO), hello_size);
    CHECK_EQUAL(weir_dispatch(broker.client, 0), WEIR_TIMED_OUT);
    finish(&broker);
}

TEST(a_heartbeat_alone_does_not_confirm_a_registration) {
    script broker = begin();
    CHECK_OK(weir_serve(broker.client, "echo", 1, echo, NULL));
    expect(&broker, REQUEST);
    SEND(&broker, HEARTBEAT("\1", "\0"));
    CHECK_EQUAL(weir_sync(broker.client, 50), WEIR_TIMED_OUT);
    SEND(&broker, "WEIR\1\2\x80\0\0\0\0\0\0\1");
    CHECK_OK(weir_sync(broker.client, PATIENCE_MS));
    finish(&broker);
}
