/* Publications wait here, and not in a socket, until the bus is known to be there. */
#include "client.h"

#include <stdlib.h>

static bool fits(const weir_bus *bus, const wb_parcel *publication) {
    return wb_check_size(publication->head, publication->frames, publication->count, bus->link.largest_bytes) ==
           WEIR_OK;
}

static void send_some(weir_bus *bus) {
    wb_publisher *publisher = &bus->publisher;
    const wb_parcel *next;
    for (int sent = 0; (next = wb_queue_peek(&publisher->queue)) != NULL; sent++) {
        if (!fits(bus, next)) {
            publisher->refused++;
        } else if (sent >= WB_BATCH || !wb_channel_send(&publisher->channel, next->head, next->frames, next->count)) {
            publisher->channel.wants_out = true;
            return;
        }
        free(wb_queue_take(&publisher->queue));
        publisher->finished++;
    }
}

int64_t wb_publisher_turn(weir_bus *bus, int64_t now) {
    wb_publisher *publisher = &bus->publisher;
    if (publisher->taken == 0) {
        return WB_NEVER;
    }
    wb_channel_tend(&publisher->channel, now);
    if (publisher->channel.connected && bus->link.is_up) {
        send_some(bus);
    }
    return publisher->channel.due_at;
}

static weir_status admit(weir_bus *bus, wb_parcel *publication) {
    if (bus->is_closing) {
        return wb_closed();
    }
    if (!fits(bus, publication)) {
        return WEIR_TOO_LARGE;
    }
    if (bus->publisher.queue.bytes >= bus->settings.queue_bytes) {
        return wb_error(WEIR_FULL, "unsent publications have reached queue_bytes, %zu", bus->settings.queue_bytes);
    }
    wb_queue_add(&bus->publisher.queue, publication);
    bus->publisher.taken++;
    wb_flag_raise(&bus->for_network);
    return WEIR_OK;
}

weir_status weir_publish(weir_bus *bus, const char *topic, const weir_frame *frames, size_t count) {
    WB_REQUIRE(bus);
    WB_REQUIRE(topic);
    if (wb_is_pulse_topic(weir_text(topic))) {
        return wb_error(WEIR_INVALID, "topics that start with FF \"weir\" belong to the bus");
    }
    weir_status status = wb_check_frames(frames, count);
    if (status != WEIR_OK) {
        return status;
    }
    wb_parcel *publication = wb_parcel_new(weir_text(topic), frames, count);
    if (publication == NULL) {
        return wb_no_memory();
    }
    pthread_mutex_lock(&bus->lock);
    status = admit(bus, publication);
    pthread_mutex_unlock(&bus->lock);
    if (status != WEIR_OK) {
        free(publication);
    }
    return status;
}
