/* Asks the worker to shout three words at once, and waits in a poll loop of its own for all that comes back. */
#define _POSIX_C_SOURCE 200809L

#include <weir/bus.h>

#include <poll.h>
#include <stdio.h>

enum {
    PATIENCE_MS = 30000
};

static void on_outcome(weir_bus *bus, const weir_outcome *outcome, void *awaited) {
    (void)bus;
    if (outcome->reason == WEIR_REPLIED) {
        printf("reply %d: %s\n", (int)outcome->id, (const char *)outcome->frames[0].data);
        *(int *)awaited -= 1;
    } else {
        printf("NACK %d: %s: %s\n", (int)outcome->id, weir_reason_name(outcome->reason), outcome->text);
        *(int *)awaited -= 2; /* no publication will come either */
    }
}

static void on_shout(weir_bus *bus, const weir_publication *publication, void *awaited) {
    (void)bus;
    printf("heard: %s\n", publication->count > 0 ? (const char *)publication->frames[0].data : "");
    *(int *)awaited -= 1;
}

static weir_status converse(weir_bus *bus, int *awaited) {
    static const char *const WORDS[] = {"speed", "fuel", "range"};
    weir_status status = weir_subscribe(bus, "shouted", on_shout, awaited);
    if (status == WEIR_OK) {
        status = weir_sync(bus, PATIENCE_MS);
    }
    for (size_t i = 0; status == WEIR_OK && i < sizeof WORDS / sizeof *WORDS; i++) {
        weir_frame word = weir_text(WORDS[i]);
        weir_request request = {.service = "upper", .frames = &word, .count = 1, .timeout_ms = PATIENCE_MS};
        status = weir_call_async(bus, &request, on_outcome, awaited, NULL);
        *awaited += 2;
    }
    struct pollfd work = {.fd = weir_fd(bus), .events = POLLIN};
    while (status == WEIR_OK && *awaited > 0 && poll(&work, 1, PATIENCE_MS) > 0) {
        while (weir_dispatch(bus, 0) == WEIR_OK) {
        }
    }
    return status;
}

int main(int argc, char **argv) {
    if (argc != 1 && argc != 4) {
        fprintf(stderr, "usage: %s [BROKER PUBLISH SUBSCRIBE]\n", argv[0]);
        return 2;
    }
    weir_options options = {0};
    if (argc == 4) {
        options = (weir_options){.broker = argv[1], .publish = argv[2], .subscribe = argv[3]};
    }
    weir_bus *bus;
    int awaited = 0;
    bool failed = weir_open(&options, &bus) != WEIR_OK || converse(bus, &awaited) != WEIR_OK;
    if (failed) {
        fprintf(stderr, "%s\n", weir_last_error());
    }
    weir_close(bus);
    return failed ? 1 : 0;
}
