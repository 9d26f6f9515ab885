#include "fixture.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    ADDRESSES = 3,
    /* Below the range from which Linux numbers outgoing connections, so that none takes a port while the bus is down.
     */
    FIRST_PORT = 20000,
    PORTS = 12000
};

/* The environment carries the addresses, so that roles find them. */
static const char *const VARIABLES[ADDRESSES] = {"TEST_BROKER", "TEST_PUBLISH", "TEST_SUBSCRIBE"};

static pid_t server;

/* Binds a socket to a free port, writes its address, and returns the socket. */
static int reserve_address(char address[32]) {
    static unsigned attempt;
    int fd = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct sockaddr_in local = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    do {
        CHECK(attempt < PORTS);
        local.sin_port = htons((uint16_t)(FIRST_PORT + ((unsigned)getpid() * 16 + attempt++) % PORTS));
    } while (bind(fd, (struct sockaddr *)&local, sizeof local) != 0);
    snprintf(address, 32, "tcp://127.0.0.1:%d", ntohs(local.sin_port));
    return fd;
}

weir_options on_nothing(weir_options options) {
    static char address[32];
    if (address[0] == '\0') {
        reserve_address(address);
    }
    options.broker = options.publish = options.subscribe = address;
    return options;
}

static const char *port(size_t index) {
    return strrchr(getenv(VARIABLES[index]), ':') + 1;
}

void start_bus_with(const char *const *more) {
    char heartbeat[16];
    snprintf(heartbeat, sizeof heartbeat, "%dms", BUS_HEARTBEAT_MS);
    /* clang-format off */
    const char *arguments[32] = {
        "java", "-Xmx128m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-jar", check_jar, "bus",
        "--broker-port", port(0), "--publish-port", port(1), "--subscribe-port", port(2), "--bus-heartbeat", heartbeat};
    /* clang-format on */
    size_t count = 0;
    while (arguments[count] != NULL) {
        count++;
    }
    while (*more != NULL) {
        arguments[count++] = *more++;
    }
    server = start_process(arguments);
}

void start_bus(void) {
    start_bus_with((const char *[]){NULL});
}

weir_options on_bus(weir_options options) {
    if (getenv(VARIABLES[0]) == NULL) {
        for (size_t i = 0; i < ADDRESSES; i++) {
            char address[32];
            close(reserve_address(address));
            setenv(VARIABLES[i], address, 1);
        }
        start_bus();
    }
    options.broker = getenv(VARIABLES[0]);
    options.publish = getenv(VARIABLES[1]);
    options.subscribe = getenv(VARIABLES[2]);
    return options;
}

pid_t bus_process(void) {
    return server;
}

void kill_bus(void) {
    kill_process(server);
}

weir_bus *connect_with(weir_options options) {
    weir_bus *bus;
    options = on_bus(options);
    CHECK_OK(weir_open(&options, &bus));
    CHECK_OK(weir_sync(bus, PATIENCE_MS));
    return bus;
}

weir_bus *connect_client(void) {
    return connect_with((weir_options){0});
}

void keep_result(weir_bus *bus, const weir_outcome *outcome, void *kept) {
    result *copy = kept;
    *copy = (result){.times = copy->times + 1, .id = outcome->id, .reason = outcome->reason};
    snprintf(copy->text, sizeof copy->text, "%s",
             outcome->reason == WEIR_REPLIED ? (const char *)outcome->frames[0].data : outcome->text);
}

result call_within(weir_bus *bus, const char *service, const char *text, uint32_t timeout_ms) {
    weir_frame body = weir_text(text);
    weir_outcome *outcome;
    result copy = {0};
    CHECK_OK(weir_call(bus, &(weir_request){service, &body, 1, timeout_ms, false}, &outcome));
    keep_result(bus, outcome, &copy);
    weir_outcome_free(outcome);
    return copy;
}

result call(weir_bus *bus, const char *service, const char *text) {
    return call_within(bus, service, text, PATIENCE_MS);
}

void call_later(weir_bus *bus, const char *service, const char *text, result *kept) {
    weir_frame body = weir_text(text);
    /* Longer than any test waits, so that the time-out is never what ends it. */
    CHECK_OK(
        weir_call_async(bus, &(weir_request){service, &body, 1, 10 * PATIENCE_MS, false}, keep_result, kept, NULL));
}

void pass_time(weir_bus *bus, uint32_t ms) {
    int64_t end = check_now() + ms;
    UNTIL(check_now() >= end, call_within(bus, "nobody", "", ms));
}

bool is_offered(weir_bus *bus, const char *service) {
    result answer = call(bus, "mmi.service", service);
    CHECK_EQUAL(answer.reason, WEIR_REPLIED);
    return strcmp(answer.text, "200") == 0;
}

weir_state state_of(weir_bus *bus) {
    weir_state state;
    CHECK_OK(weir_get_state(bus, &state));
    return state;
}

void publish_text(weir_bus *bus, const char *topic, const char *text) {
    weir_frame body = weir_text(text);
    CHECK_OK(weir_publish(bus, topic, &body, 1));
}

void echo(weir_bus *bus, weir_job *job, void *unused) {
    CHECK_OK(weir_reply(bus, job, job->frames, job->count));
}

void hold(weir_bus *bus, weir_job *job, void *held) {
    held_jobs *jobs = held;
    CHECK(jobs->count < sizeof jobs->jobs / sizeof *jobs->jobs);
    jobs->jobs[jobs->count++] = job;
}

void echo_held(weir_bus *bus, const held_jobs *held, size_t index) {
    echo(bus, held->jobs[index], NULL);
}

void transcribe(weir_bus *bus, const weir_publication *publication, void *kept) {
    transcript *heard = kept;
    size_t used = strlen(heard->text);
    snprintf(heard->text + used, sizeof heard->text - used, "%s=%s;", (const char *)publication->topic.data,
             publication->count > 0 ? (const char *)publication->frames[0].data : "");
}

static void *dispatch_until_closed(void *bus) {
    while (weir_dispatch(bus, -1) != WEIR_CLOSED) {
    }
    return NULL;
}

crew start_crew(weir_bus *bus, size_t size) {
    crew running = {.bus = bus, .size = size};
    for (size_t i = 0; i < size; i++) {
        CHECK_EQUAL(pthread_create(&running.threads[i], NULL, dispatch_until_closed, bus), 0);
    }
    return running;
}

crew start_worker(weir_options options, const char *service, unsigned instances, weir_job_handler *handler,
                  void *context) {
    weir_bus *bus = connect_with(options);
    CHECK_OK(weir_serve(bus, service, instances, handler, context));
    CHECK_OK(weir_sync(bus, PATIENCE_MS));
    return start_crew(bus, instances < 4 ? instances : 4);
}

void stop_crew(crew *running) {
    CHECK_OK(weir_shutdown(running->bus));
    for (size_t i = 0; i < running->size; i++) {
        pthread_join(running->threads[i], NULL);
    }
    CHECK_OK(weir_close(running->bus));
}
