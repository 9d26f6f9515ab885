/*
 * A publisher at a fixed rate and a subscriber, which speak ZMTP on bare sockets so that they are not the limit.
 * Latency counts from when a message was due, so a publisher that is held up hides nothing.
 * Usage: PUBLISH SUBSCRIBE PER_SECOND LEAD_IN SECONDS
 */
#include "load.h"
#include <arpa/inet.h>
#include <netinet/tcp.h>

#define FRAME_BYTES (2 + BODY_BYTES)
#define BATCH 2000
#define SEND_PERIOD_US 500
#define BUCKET_NS 10000
#define BUCKETS 1000000

static long per_second, lead_in_messages, all_messages;
static int64_t start;
static long histogram[BUCKETS];

static int64_t due_ns(long number) {
    return start + (int64_t)(number * (1e9 / per_second));
}

static void send_all(int socket, const void *bytes, size_t size) {
    REQUIRE(send(socket, bytes, size, 0) == (ssize_t)size);
}

static void skip_frame(int socket) {
    unsigned char frame[255];
    REQUIRE(recv(socket, frame, 2, MSG_WAITALL) == 2);
    REQUIRE(recv(socket, frame, frame[1], MSG_WAITALL) > 0);
}

static int connect_as(const char *type, const char *address) {
    struct sockaddr_in server = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    unsigned char greeting[64] = {[0] = 0xFF, [9] = 0x7F, 3, 1, 'N', 'U', 'L', 'L'};
    static const char ready[] = "\4\31\5READY\13Socket-Type\0\0\0\3";
    struct timeval patience = {.tv_sec = 10};
    int fd = socket(AF_INET, SOCK_STREAM, 0), yes = 1;
    server.sin_port = htons(atoi(strrchr(address, ':') + 1));
    REQUIRE(connect(fd, (struct sockaddr *)&server, sizeof server) == 0);
    REQUIRE(setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &yes, sizeof yes) == 0);
    REQUIRE(setsockopt(fd, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0);
    send_all(fd, greeting, sizeof greeting);
    REQUIRE(recv(fd, greeting, sizeof greeting, MSG_WAITALL) == sizeof greeting);
    send_all(fd, ready, sizeof ready - 1);
    send_all(fd, type, 3);
    skip_frame(fd);
    return fd;
}

static void *publish(void *socket) {
    static unsigned char batch[BATCH][FRAME_BYTES];
    for (long number = 0; number < all_messages;) {
        int64_t now = now_ns();
        int size = 0;
        for (; size < BATCH && number < all_messages && due_ns(number) <= now; size++, number++) {
            batch[size][1] = BODY_BYTES;
            memcpy(&batch[size][2], &number, sizeof number);
        }
        send_all(*(int *)socket, batch, size * FRAME_BYTES);
        if (size < BATCH) {
            usleep(SEND_PERIOD_US);
        }
    }
    return NULL;
}

/* Returns how many messages of the lead-in arrived. The others are in the histogram. */
static long subscribe(int socket) {
    static unsigned char bytes[BATCH * FRAME_BYTES];
    long last = -1, lead_in_received = 0;
    ssize_t size = 0, more;
    while (last < all_messages - 1 && (more = recv(socket, bytes + size, sizeof bytes - size, 0)) > 0) {
        int64_t now = now_ns();
        ssize_t at = 0;
        for (size += more; at + FRAME_BYTES <= size; at += FRAME_BYTES) {
            long number;
            memcpy(&number, bytes + at + 2, sizeof number);
            REQUIRE(bytes[at] == 0 && bytes[at + 1] == BODY_BYTES && number > last);
            if (number < lead_in_messages) {
                lead_in_received++;
            } else {
                int64_t bucket = (now - due_ns(number)) / BUCKET_NS;
                histogram[bucket < BUCKETS ? bucket : BUCKETS - 1]++;
                if (last < lead_in_messages) {
                    announce_start();
                }
            }
            last = number;
        }
        memmove(bytes, bytes + at, size -= at);
    }
    return lead_in_received;
}

static double percentile_ms(long received, double share) {
    long seen = 0, bucket = 0;
    while (seen < received * share) {
        seen += histogram[bucket++];
    }
    return bucket * (BUCKET_NS / 1e6);
}

int main(int argc, char **argv) {
    static const char subscribe_and_ping[] = "\4\12\11SUBSCRIBE\4\7\4PING\0\0";
    REQUIRE(argc == 6);
    per_second = atol(argv[3]);
    lead_in_messages = per_second * atol(argv[4]);
    all_messages = lead_in_messages + per_second * atol(argv[5]);
    int subscriber = connect_as("SUB", argv[2]), publisher = connect_as("PUB", argv[1]);
    send_all(subscriber, subscribe_and_ping, sizeof subscribe_and_ping - 1);
    skip_frame(subscriber);
    skip_frame(publisher);

    start = now_ns();
    spawn(publish, &publisher);
    long lead_in_lost = lead_in_messages - subscribe(subscriber), received = 0;
    double seconds = (now_ns() - due_ns(lead_in_messages)) / 1e9;
    for (long bucket = 0; bucket < BUCKETS; bucket++) {
        received += histogram[bucket];
    }
    printf("done=%ld lost=%ld seconds=%f leadIn=%ld p50=%f p99=%f max=%f\n", received,
           all_messages - lead_in_messages - received, seconds, lead_in_messages - lead_in_lost,
           percentile_ms(received, 0.5), percentile_ms(received, 0.99), percentile_ms(received, 1));
    return 0;
}
