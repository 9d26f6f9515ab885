/* libzmq's own proxy, with queues that hold as many messages as a subscriber's does in Weir. */
#include "load.h"
#include <zmq.h>

static void *listen_as(void *context, int type, const char *name) {
    void *socket = zmq_socket(context, type);
    int queue = 8 * 1024 * 1024 / BODY_BYTES;
    char address[64];
    size_t size = sizeof address;
    REQUIRE(zmq_setsockopt(socket, ZMQ_SNDHWM, &queue, sizeof queue) == 0);
    REQUIRE(zmq_bind(socket, "tcp://127.0.0.1:*") == 0);
    REQUIRE(zmq_getsockopt(socket, ZMQ_LAST_ENDPOINT, address, &size) == 0);
    printf("%s %s\n", name, address);
    fflush(stdout);
    return socket;
}

int main(void) {
    void *context = zmq_ctx_new();
    void *publishers = listen_as(context, ZMQ_XSUB, "publish");
    return zmq_proxy(publishers, listen_as(context, ZMQ_XPUB, "subscribe"), NULL);
}
