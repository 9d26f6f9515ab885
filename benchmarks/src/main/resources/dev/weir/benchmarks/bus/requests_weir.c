/* A libzmq client that keeps WINDOW requests open, and a worker that echoes. Usage: BROKER WINDOW LEAD_IN SECONDS */
#include "load.h"
#include <zmq.h>

#define COMMAND_AT 5
#define ID_AT 6
#define ANSWER_HEAD_BYTES 14
enum {
    REPLY = 2,
    JOB = 4,
    DONE = 5
};

static const char *address;
static long window;
static atomic_long replies, failures;

static void *connect_dealer(void) {
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_DEALER);
    int unlimited = 0;
    REQUIRE(zmq_setsockopt(socket, ZMQ_SNDHWM, &unlimited, sizeof unlimited) == 0);
    REQUIRE(zmq_setsockopt(socket, ZMQ_RCVHWM, &unlimited, sizeof unlimited) == 0);
    REQUIRE(zmq_connect(socket, address) == 0);
    return socket;
}

static void *serve(void *socket) {
    char head[64], body[BODY_BYTES];
    for (;;) {
        REQUIRE(zmq_recv(socket, head, sizeof head, 0) > 0 && head[COMMAND_AT] == JOB);
        REQUIRE(zmq_recv(socket, body, sizeof body, 0) == BODY_BYTES);
        head[COMMAND_AT] = DONE;
        REQUIRE(zmq_send(socket, head, ANSWER_HEAD_BYTES, ZMQ_SNDMORE) > 0);
        REQUIRE(zmq_send(socket, body, sizeof body, 0) > 0);
    }
    return NULL;
}

static void *request(void *socket) {
    /* The time-out is 10 s. */
    char head[] = "WEIR\1\1........\0\0\x27\x10\0\4echo", answer[64], body[BODY_BYTES] = {0};
    for (long id = 0;; id++) {
        if (id >= window) {
            long answered;
            REQUIRE(zmq_recv(socket, answer, sizeof answer, 0) > 0);
            if (answer[COMMAND_AT] == REPLY) {
                memcpy(&answered, answer + ID_AT, sizeof answered);
                REQUIRE(answered == id - window && zmq_recv(socket, body, sizeof body, 0) == BODY_BYTES);
            }
            count(answer[COMMAND_AT] == REPLY ? &replies : &failures);
        }
        memcpy(head + ID_AT, &id, sizeof id);
        REQUIRE(zmq_send(socket, head, sizeof head - 1, ZMQ_SNDMORE) > 0);
        REQUIRE(zmq_send(socket, body, sizeof body, 0) > 0);
    }
    return NULL;
}

int main(int argc, char **argv) {
    /* Heartbeats an hour apart, and 65,535 instances. */
    char hello[] = "WEIR\1\7\0\x36\xEE\x80\xFF\xFF\4echo", heartbeat[64];
    REQUIRE(argc == 5);
    address = argv[1];
    window = atol(argv[2]);
    void *worker = connect_dealer();
    REQUIRE(zmq_send(worker, hello, sizeof hello - 1, 0) > 0 && zmq_recv(worker, heartbeat, sizeof heartbeat, 0) > 0);
    spawn(serve, worker);
    spawn(request, connect_dealer());
    measure(argv[3], argv[4], &replies, &failures);
}
