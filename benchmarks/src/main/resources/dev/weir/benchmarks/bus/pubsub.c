/* One libzmq publisher, as fast as it can go, and one subscriber. Usage: PUBLISH SUBSCRIBE LEAD_IN SECONDS */
#include "load.h"
#include <zmq.h>

static atomic_long received, lost;

static void *publish(void *address) {
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_PUB);
    int yes = 1;
    char body[BODY_BYTES] = {0};
    /* It waits when its queue is full, so whatever is lost was lost by the proxy. */
    REQUIRE(zmq_setsockopt(socket, ZMQ_XPUB_NODROP, &yes, sizeof yes) == 0);
    REQUIRE(zmq_connect(socket, address) == 0);
    for (long number = 0;; number++) {
        memcpy(body, &number, sizeof number);
        REQUIRE(zmq_send(socket, body, sizeof body, 0) == BODY_BYTES);
    }
    return NULL;
}

static void *subscribe(void *address) {
    void *socket = zmq_socket(zmq_ctx_new(), ZMQ_SUB);
    char body[BODY_BYTES];
    REQUIRE(zmq_setsockopt(socket, ZMQ_SUBSCRIBE, "", 0) == 0);
    REQUIRE(zmq_connect(socket, address) == 0);
    for (long expected = 0, number;; expected = number + 1) {
        REQUIRE(zmq_recv(socket, body, sizeof body, 0) == BODY_BYTES);
        memcpy(&number, body, sizeof number);
        REQUIRE(number >= expected);
        if (number > expected) {
            lost += number - expected;
        }
        count(&received);
    }
    return NULL;
}

int main(int argc, char **argv) {
    REQUIRE(argc == 5);
    spawn(subscribe, argv[2]);
    spawn(publish, argv[1]);
    measure(argv[3], argv[4], &received, &lost);
}
