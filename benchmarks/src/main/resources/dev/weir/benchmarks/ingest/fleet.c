/*
 * A fleet of devices on one thread, each with a connection to a loopback port, in the protocol that is linked in.
 * A device keeps its window full, and pings when it has been silent for the keep-alive. If its connection closes, or a
 * login or ping goes unanswered for that long, it reconnects and resends what was not acknowledged.
 *
 * Usage: PORT USER PASSWORD KEEP_ALIVE DEVICES WINDOW READINGS_EACH START_MS STEP_MS RATE
 *
 * With a RATE other than 0, so many readings a second fall due, of each device in turn, and none is sent early. A
 * reading's wait runs from when it was due, so a stall counts against each one that it holds up.
 *
 * It runs until standard input ends, and answers each letter there with a line of numbers:
 *   c  the readings acknowledged, those in flight, the devices that are logged in, and the reconnections
 *   s  the same, and no device sends a new reading from now on
 *   d  the readings acknowledged, for each device
 *   w  the median, the 99th percentile and the longest of the waits since the last w, in microseconds
 */
#include "load.h"
#include "protocol.h"
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <sys/epoll.h>

/* A full window fits in a socket's buffer, so a write never has to wait. */
#define MAX_WINDOW 64
#define MAX_EVENTS 256
#define TICK_MS 100
#define FIRST_RETRY_MS 1000
#define LAST_RETRY_MS 120000
#define TIME_DIGITS 13
#define WAIT_STEP_US 100
#define WAIT_STEPS 100000

enum state {
    OFFLINE,
    CONNECTING,
    LOGGING_IN,
    ONLINE
};

struct device {
    char name[12];
    enum state state;
    int socket;
    bool pinged;
    /* When it reconnects, pings or gives up, according to its state. */
    int64_t due_ms;
    int retry_ms;
    /* Counts of readings: acknowledged <= sent on this connection <= ever sent. */
    long acknowledged, sent, produced;
    size_t unread_bytes;
    uint8_t unread[MAX_PACKET_BYTES];
};

static struct sockaddr_in server = {.sin_family = AF_INET};
static struct login login;
static struct device *devices;
static long device_count, window, readings_each, reconnections;
static int64_t start_ms, step_ms, now_ms;
static int events;
/* The fleet's readings are numbered in the order in which they fall due. */
static long rate, fallen_due;
static int64_t schedule_start_ns;
static long waits[WAIT_STEPS];

static long number_of(const struct device *device, long sequence) {
    return sequence * device_count + (device - devices);
}

static void note_wait(const struct device *device, long sequence) {
    double waited_us = (now_ns() - schedule_start_ns) / 1e3 - number_of(device, sequence) * 1e6 / rate;
    long step = waited_us / WAIT_STEP_US;
    waits[step < WAIT_STEPS ? step : WAIT_STEPS - 1]++;
}

/* Rounds up to the end of a step. */
static long wait_us_at(double share) {
    long all = 0, below = 0, step = 0;
    for (int i = 0; i < WAIT_STEPS; i++) {
        all += waits[i];
    }
    while (below < share * all) {
        below += waits[step++];
    }
    return step * WAIT_STEP_US;
}

static void restart_keep_alive(struct device *device) {
    device->due_ms = now_ms + login.keep_alive_seconds * 1000;
}

static void watch(int operation, int descriptor, uint32_t interest, struct device *device) {
    struct epoll_event event = {.events = interest, .data.ptr = device};
    REQUIRE(epoll_ctl(events, operation, descriptor, &event) == 0);
}

static void dial(struct device *device) {
    int on = 1;
    REQUIRE((device->socket = socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0)) >= 0);
    REQUIRE(setsockopt(device->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on) == 0);
    REQUIRE(connect(device->socket, (struct sockaddr *)&server, sizeof server) == 0 || errno == EINPROGRESS);
    watch(EPOLL_CTL_ADD, device->socket, EPOLLOUT, device);
    device->state = CONNECTING;
    restart_keep_alive(device);
}

static void hang_up(struct device *device) {
    close(device->socket);
    device->state = OFFLINE;
    device->pinged = false;
    device->unread_bytes = 0;
    device->sent = device->acknowledged;
    device->due_ms = now_ms + device->retry_ms;
    device->retry_ms = device->retry_ms < LAST_RETRY_MS / 2 ? device->retry_ms * 2 : LAST_RETRY_MS;
}

static void transmit(struct device *device, const uint8_t *bytes, const uint8_t *end) {
    ssize_t written = send(device->socket, bytes, end - bytes, MSG_NOSIGNAL);
    if (written < 0 && errno != EAGAIN) {
        hang_up(device);
        return;
    }
    REQUIRE(written == end - bytes);
    if (!device->pinged) {
        restart_keep_alive(device);
    }
}

/* Writes JSON with the reading's time, padded with noise that differs between readings and is the same on a resend. */
static void write_payload(char *payload, const struct device *device, int64_t time) {
    char *out = stpcpy(payload, "{\"time\":");
    uint64_t noise = time * device_count + (device - devices);
    for (int digit = TIME_DIGITS - 1; digit >= 0; digit--, time /= 10) {
        out[digit] = '0' + time % 10;
    }
    for (out = stpcpy(out + TIME_DIGITS, ",\"pad\":\""); out < payload + BODY_BYTES - 2; out++) {
        noise = noise * 6364136223846793005u + 1;
        *out = "0123456789abcdef"[noise >> 60];
    }
    memcpy(out, "\"}", 2);
}

static void fill_window(struct device *device) {
    uint8_t packets[MAX_WINDOW * MAX_PACKET_BYTES], *end = packets;
    char payload[BODY_BYTES];
    for (; device->sent < device->acknowledged + window; device->sent++) {
        bool resent = device->sent < device->produced;
        bool early = rate > 0 && number_of(device, device->sent) >= fallen_due;
        if (!resent && (early || device->produced >= readings_each)) {
            break;
        }
        device->produced += !resent;
        struct reading reading = {device->name, device->sent, start_ms + device->sent * step_ms,
                                  resent,       payload,      sizeof payload};
        write_payload(payload, device, reading.time_ms);
        end = write_reading(end, &reading);
    }
    if (end > packets) {
        transmit(device, packets, end);
    }
}

static void log_in(struct device *device) {
    uint8_t packet[MAX_PACKET_BYTES];
    watch(EPOLL_CTL_MOD, device->socket, EPOLLIN, device);
    device->state = LOGGING_IN;
    transmit(device, packet, write_login(packet, device->name, &login));
}

static void on_answer(struct device *device, enum answer answer) {
    if (answer == ACKNOWLEDGED) {
        if (rate > 0) {
            note_wait(device, device->acknowledged);
        }
        REQUIRE(device->acknowledged++ < device->sent);
    } else if (answer == ACCEPTED || (answer == PONG && device->state == LOGGING_IN)) {
        device->state = ONLINE;
        device->retry_ms = FIRST_RETRY_MS;
    } else if (answer == PONG) {
        device->pinged = false;
    } else if (answer == REFUSED) {
        hang_up(device);
    }
}

static void receive(struct device *device) {
    uint8_t bytes[MAX_WINDOW * MAX_PACKET_BYTES];
    uint8_t *vacant = mempcpy(bytes, device->unread, device->unread_bytes);
    ssize_t received = recv(device->socket, vacant, sizeof bytes - device->unread_bytes, 0);
    if (received <= 0) {
        if (received == 0 || errno != EAGAIN) {
            hang_up(device);
        }
        return;
    }
    const uint8_t *in = bytes, *end = vacant + received;
    for (enum answer answer; (answer = read_answer(&in, end, device->acknowledged)) != INCOMPLETE;) {
        on_answer(device, answer);
        if (device->state == OFFLINE) {
            return;
        }
    }
    device->unread_bytes = end - in;
    REQUIRE(device->unread_bytes < sizeof device->unread);
    memcpy(device->unread, in, device->unread_bytes);
    if (device->state == ONLINE) {
        fill_window(device);
    }
}

static void on_due(struct device *device) {
    if (device->state == OFFLINE) {
        reconnections++;
        dial(device);
    } else if (device->state == ONLINE && !device->pinged) {
        uint8_t packet[MAX_PACKET_BYTES];
        device->pinged = true;
        restart_keep_alive(device);
        transmit(device, packet, write_ping(packet));
    } else {
        hang_up(device);
    }
}

static void print_counts(void) {
    long acknowledged = 0, produced = 0, online = 0;
    for (struct device *device = devices; device < devices + device_count; device++) {
        acknowledged += device->acknowledged;
        produced += device->produced;
        online += device->state == ONLINE;
    }
    printf("%ld %ld %ld %ld", acknowledged, produced - acknowledged, online, reconnections);
}

static void obey(void) {
    char command;
    if (read(STDIN_FILENO, &command, 1) != 1) {
        exit(0);
    }
    if (command == 's') {
        readings_each = 0;
    }
    if (command == 'd') {
        for (long number = 0; number < device_count; number++) {
            printf("%ld ", devices[number].acknowledged);
        }
    } else if (command == 'w') {
        printf("%ld %ld %ld", wait_us_at(0.5), wait_us_at(0.99), wait_us_at(1));
        memset(waits, 0, sizeof waits);
    } else {
        print_counts();
    }
    puts("");
    fflush(stdout);
}

static void send_due_readings(void) {
    for (long due = (now_ns() - schedule_start_ns) / 1e9 * rate; fallen_due < due;) {
        struct device *device = &devices[fallen_due++ % device_count];
        if (device->state == ONLINE) {
            fill_window(device);
        }
    }
}

static void poll_sockets(void) {
    struct epoll_event ready[MAX_EVENTS];
    int ready_count = epoll_wait(events, ready, MAX_EVENTS, rate > 0 ? 1 : TICK_MS);
    REQUIRE(ready_count >= 0 || errno == EINTR);
    now_ms = now_ns() / 1000000;
    for (int i = 0; i < ready_count; i++) {
        struct device *device = ready[i].data.ptr;
        if (device == NULL) {
            obey();
        } else if (device->state == CONNECTING) {
            log_in(device);
        } else {
            receive(device);
        }
    }
}

int main(int argc, char **argv) {
    REQUIRE(argc == 11);
    server.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    server.sin_port = htons(atoi(argv[1]));
    login = (struct login){argv[2], argv[3], atoi(argv[4])};
    device_count = atol(argv[5]);
    window = atol(argv[6]);
    readings_each = atol(argv[7]);
    start_ms = atoll(argv[8]);
    step_ms = atoll(argv[9]);
    rate = atol(argv[10]);
    REQUIRE(login.keep_alive_seconds > 0 && window > 0 && window <= MAX_WINDOW);
    REQUIRE((devices = calloc(device_count, sizeof *devices)) != NULL && (events = epoll_create1(0)) >= 0);

    watch(EPOLL_CTL_ADD, STDIN_FILENO, EPOLLIN, NULL);
    now_ms = now_ns() / 1000000;
    for (int number = 0; number < device_count; number++) {
        snprintf(devices[number].name, sizeof devices[number].name, "%d", number);
        devices[number].retry_ms = FIRST_RETRY_MS;
        dial(&devices[number]);
    }
    schedule_start_ns = now_ns();
    while (true) {
        for (int64_t tick_ms = now_ms + TICK_MS; now_ms < tick_ms;) {
            poll_sockets();
            send_due_readings();
        }
        for (struct device *device = devices; device < devices + device_count; device++) {
            if (device->due_ms <= now_ms) {
                on_due(device);
            }
        }
    }
}
