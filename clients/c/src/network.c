/* The client's own thread: it gives each channel a turn, then waits until one has something to do. */
#include "client.h"

#include <limits.h>

static int millis_until(int64_t time) {
    return (int)wb_max(0, wb_min(time - wb_now(), INT_MAX));
}

static int64_t turn(weir_bus *bus) {
    int64_t now = wb_now();
    wb_flag_lower(&bus->for_network);
    int64_t due = wb_link_turn(bus, now);
    due = wb_min(due, wb_publisher_turn(bus, now));
    due = wb_min(due, wb_subscriber_turn(bus, now));
    wb_message_release(&bus->message);
    pthread_cond_broadcast(&bus->changed);
    return bus->is_closing ? wb_min(due, bus->close_by) : due;
}

static void await_work(weir_bus *bus, int64_t due) {
    const wb_channel *channels[] = {&bus->link.channel, &bus->publisher.channel, &bus->subscriber.channel};
    zmq_pollitem_t items[1 + 3 * 2] = {{.fd = bus->for_network.fd, .events = ZMQ_POLLIN}};
    int count = 1;
    for (size_t i = 0; i < 3; i++) {
        count += wb_channel_poll_items(channels[i], items + count);
        due = channels[i]->fault != NULL ? 0 : due;
    }
    pthread_mutex_unlock(&bus->lock);
    zmq_poll(items, count, millis_until(due));
    pthread_mutex_lock(&bus->lock);
}

static bool is_finished(const weir_bus *bus) {
    bool is_drained = bus->publisher.queue.bytes == 0 && bus->worker.answers.bytes == 0;
    return bus->is_closing && (is_drained || wb_now() >= bus->close_by);
}

void *wb_network_run(void *argument) {
    weir_bus *bus = argument;
    pthread_mutex_lock(&bus->lock);
    for (int64_t due = turn(bus); !is_finished(bus); due = turn(bus)) {
        await_work(bus, due);
    }
    bus->link.is_up = false;
    wb_channel_close(&bus->link.channel, millis_until(bus->close_by));
    wb_channel_close(&bus->publisher.channel, millis_until(bus->close_by));
    wb_channel_close(&bus->subscriber.channel, 0);
    pthread_mutex_unlock(&bus->lock);

    zmq_ctx_term(bus->context);

    pthread_mutex_lock(&bus->lock);
    bus->is_closed = true;
    pthread_cond_broadcast(&bus->changed);
    pthread_mutex_unlock(&bus->lock);
    return NULL;
}
