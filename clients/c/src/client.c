/* Opening, watching and closing a client. */
#include "client.h"

#include <inttypes.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void init(weir_bus *bus) {
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&bus->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    pthread_mutex_init(&bus->lock, NULL);
    bus->for_network.fd = bus->for_dispatch.fd = -1;
    bus->link.largest_bytes = UINT32_MAX;
    wb_list_init(&bus->running);
    wb_list_init(&bus->requester.unsent);
    wb_list_init(&bus->requester.sent);
    wb_list_init(&bus->requester.ended);
    wb_list_init(&bus->worker.services);
    wb_list_init(&bus->worker.jobs_in_hand);
    wb_list_init(&bus->subscriber.subscriptions);
    wb_list_init(&bus->subscriber.cancelled);
    wb_queue_init(&bus->worker.answers);
    wb_queue_init(&bus->publisher.queue);
    wb_queue_init(&bus->subscriber.inbox);
}

static void destroy(weir_bus *bus) {
    wb_worker_free(bus);
    wb_subscriber_free(bus);
    wb_queue_clear(&bus->publisher.queue);
    wb_pending_free(&bus->requester.pending);
    if (bus->for_network.fd >= 0) {
        close(bus->for_network.fd);
    }
    if (bus->for_dispatch.fd >= 0) {
        close(bus->for_dispatch.fd);
    }
    pthread_cond_destroy(&bus->changed);
    pthread_mutex_destroy(&bus->lock);
    free(bus);
}

static weir_status start(weir_bus *bus) {
    if (!wb_flag_open(&bus->for_network) || !wb_flag_open(&bus->for_dispatch) ||
        (bus->context = zmq_ctx_new()) == NULL) {
        return wb_error(WEIR_SYSTEM, "cannot make a client: %s", zmq_strerror(errno));
    }
    const wb_settings *settings = &bus->settings;
    wb_channel_init(&bus->link.channel, bus->context, settings, settings->broker, ZMQ_DEALER);
    wb_channel_init(&bus->publisher.channel, bus->context, settings, settings->publish, ZMQ_PUSH);
    wb_channel_init(&bus->subscriber.channel, bus->context, settings, settings->subscribe, ZMQ_SUB);

    /* The thread inherits this mask, so signals go to the user's threads. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int error = pthread_create(&bus->thread, NULL, wb_network_run, bus);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error != 0) {
        zmq_ctx_term(bus->context);
        return wb_error(WEIR_SYSTEM, "cannot start a thread: %s", zmq_strerror(error));
    }
    return WEIR_OK;
}

weir_status weir_open(const weir_options *options, weir_bus **bus) {
    WB_REQUIRE(bus);
    *bus = NULL;
    weir_bus *made = calloc(1, sizeof *made);
    if (made == NULL) {
        return wb_no_memory();
    }
    init(made);
    weir_status status = wb_settings_from(options != NULL ? options : &(weir_options){0}, &made->settings);
    if (status == WEIR_OK) {
        status = start(made);
    }
    if (status == WEIR_OK) {
        *bus = made;
    } else {
        destroy(made);
    }
    return status;
}

/* What a client had been asked to do at some moment. */
typedef struct goal {
    uint64_t offers, subscriptions, publications;
} goal;

static goal goal_now(const weir_bus *bus) {
    return (goal){bus->link.offers.wanted, bus->subscriber.versions.wanted, bus->publisher.taken};
}

/* Returns a channel that has not got that far, or NULL. */
static const wb_channel *lagging_channel(const weir_bus *bus, goal wanted) {
    if (!bus->link.is_up || bus->link.offers.confirmed < wanted.offers) {
        return &bus->link.channel;
    }
    if (bus->subscriber.versions.confirmed < wanted.subscriptions) {
        return &bus->subscriber.channel;
    }
    return bus->publisher.finished < wanted.publications ? &bus->publisher.channel : NULL;
}

weir_status weir_sync(weir_bus *bus, uint32_t timeout_ms) {
    WB_REQUIRE(bus);
    int64_t deadline = wb_now() + timeout_ms;
    struct timespec until = {.tv_sec = (time_t)(deadline / 1000), .tv_nsec = (long)(deadline % 1000) * 1000000};
    pthread_mutex_lock(&bus->lock);
    goal wanted = goal_now(bus);
    const wb_channel *lagging;
    while ((lagging = lagging_channel(bus, wanted)) != NULL && !bus->is_closing && wb_now() < deadline) {
        pthread_cond_timedwait(&bus->changed, &bus->lock, &until);
    }
    weir_status status = WEIR_OK;
    if (bus->is_closing) {
        status = wb_closed();
    } else if (lagging != NULL) {
        status = wb_error(WEIR_TIMED_OUT, "%s: %s", lagging->address,
                          lagging->connected ? "the bus has not caught up" : lagging->problem);
    }
    pthread_mutex_unlock(&bus->lock);
    return status;
}

weir_status weir_get_state(weir_bus *bus, weir_state *state) {
    WB_REQUIRE(bus);
    WB_REQUIRE(state);
    pthread_mutex_lock(&bus->lock);
    *state = (weir_state){
        .connected = bus->link.is_up,
        .connections_lost = bus->link.channel.connections_lost + bus->publisher.channel.connections_lost +
                            bus->subscriber.channel.connections_lost,
        .publications_missed = bus->subscriber.missed,
        .publications_refused = bus->publisher.refused,
    };
    const wb_channel *lagging = lagging_channel(bus, goal_now(bus));
    if (lagging != NULL && !lagging->connected) {
        snprintf(state->problem, sizeof state->problem, "%s: %s", lagging->address,
                 bus->is_closing ? "the client has been shut down" : lagging->problem);
    }
    pthread_mutex_unlock(&bus->lock);
    return WEIR_OK;
}

weir_status weir_shutdown(weir_bus *bus) {
    WB_REQUIRE(bus);
    pthread_mutex_lock(&bus->lock);
    if (!bus->is_closing) {
        bus->is_closing = true;
        bus->close_by = wb_now() + bus->settings.linger_ms;
        wb_requester_abandon(bus, &bus->requester.sent, "the client was shut down");
        wb_requester_abandon(bus, &bus->requester.unsent, "the client was shut down before it sent the request");
        wb_flag_raise(&bus->for_network);
        wb_flag_raise(&bus->for_dispatch);
    }
    while (!bus->is_closed) {
        pthread_cond_wait(&bus->changed, &bus->lock);
    }
    uint64_t unsent = bus->publisher.taken - bus->publisher.finished;
    pthread_mutex_unlock(&bus->lock);
    return unsent == 0 ? WEIR_OK : wb_error(WEIR_TIMED_OUT, "publications left unsent: %" PRIu64, unsent);
}

weir_status weir_close(weir_bus *bus) {
    if (bus == NULL) {
        return WEIR_OK;
    }
    weir_shutdown(bus);
    pthread_join(bus->thread, NULL);
    while (weir_dispatch(bus, 0) == WEIR_OK) {
    }
    /* Asked again, since dispatching has replaced the error's text. */
    weir_status status = weir_shutdown(bus);
    destroy(bus);
    return status;
}
