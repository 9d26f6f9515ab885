/* Running handlers on the user's threads. */
#include "client.h"

#include <poll.h>

void wb_handler_begin(weir_bus *bus, wb_running *running, uint64_t owner) {
    *running = (wb_running){.thread = pthread_self(), .owner = owner};
    wb_list_append(&bus->running, &running->node);
    pthread_mutex_unlock(&bus->lock);
}

void wb_handler_end(weir_bus *bus, wb_running *running) {
    pthread_mutex_lock(&bus->lock);
    wb_list_remove(&running->node);
    pthread_cond_broadcast(&bus->changed);
}

static bool is_running_elsewhere(const weir_bus *bus, uint64_t owner) {
    WB_EACH (node, &bus->running) {
        const wb_running *running = WB_ITEM(node, wb_running);
        if (running->owner == owner && !pthread_equal(running->thread, pthread_self())) {
            return true;
        }
    }
    return false;
}

void wb_await_handlers(weir_bus *bus, uint64_t owner) {
    while (is_running_elsewhere(bus, owner)) {
        pthread_cond_wait(&bus->changed, &bus->lock);
    }
}

static weir_status run_one(weir_bus *bus) {
    /* They take turns, so that a flood of one kind does not hold up the others. */
    static bool (*const SOURCES[])(weir_bus *) = {wb_worker_dispatch, wb_requester_dispatch, wb_subscriber_dispatch};
    const unsigned count = sizeof SOURCES / sizeof *SOURCES;
    if (bus->is_closing) {
        return wb_requester_dispatch(bus) ? WEIR_OK : wb_closed();
    }
    for (unsigned i = 0; i < count; i++) {
        bus->dispatch_turn = (bus->dispatch_turn + 1) % count;
        if (SOURCES[bus->dispatch_turn](bus)) {
            return WEIR_OK;
        }
    }
    wb_flag_lower(&bus->for_dispatch);
    return WEIR_TIMED_OUT;
}

weir_status weir_dispatch(weir_bus *bus, int timeout_ms) {
    WB_REQUIRE(bus);
    int64_t deadline = wb_now() + timeout_ms;
    for (;;) {
        pthread_mutex_lock(&bus->lock);
        weir_status status = run_one(bus);
        pthread_mutex_unlock(&bus->lock);
        if (status != WEIR_TIMED_OUT) {
            return status;
        }
        int wait_ms = timeout_ms < 0 ? -1 : (int)wb_max(0, deadline - wb_now());
        struct pollfd work = {.fd = weir_fd(bus), .events = POLLIN};
        if (wait_ms == 0 || poll(&work, 1, wait_ms) <= 0) {
            return wb_error(WEIR_TIMED_OUT, "there was nothing to dispatch");
        }
    }
}

int weir_fd(const weir_bus *bus) {
    return bus == NULL ? -1 : bus->for_dispatch.fd;
}
