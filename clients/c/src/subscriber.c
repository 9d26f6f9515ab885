/*
 * Subscriptions, and the pulse that confirms them. The socket is read even when the user is not dispatching, so a
 * stalled subscriber still knows that the bus is alive, and counts what it had no room for.
 */
#include "client.h"

#include <stdlib.h>

enum {
    MAX_SUBSCRIPTIONS = 256,
    MAX_PREFIX_BYTES = 1024
};

typedef struct subscription {
    wb_node node;
    uint64_t id;
    bool is_on_socket;
    weir_publication_handler *handler;
    void *context;
    size_t size;
    char prefix[];
} subscription;

static void free_all(wb_node *list) {
    while (!wb_list_is_empty(list)) {
        free(WB_ITEM(wb_list_shift(list), subscription));
    }
}

static void on_pulse(wb_subscriber *subscriber, const wb_pulse *pulse) {
    if (wb_channel_check_session(&subscriber->channel, pulse->session)) {
        subscriber->versions.confirmed = pulse->version;
        subscriber->missed += pulse->dropped - subscriber->dropped_by_bus;
        subscriber->dropped_by_bus = pulse->dropped;
    }
}

static void on_publication(weir_bus *bus, const wb_message *message) {
    wb_subscriber *subscriber = &bus->subscriber;
    weir_frame topic = message->frames[0];
    bool has_room = subscriber->inbox.bytes < bus->settings.queue_bytes;
    bool is_missed = false;
    WB_EACH (node, &subscriber->subscriptions) {
        const subscription *wanted = WB_ITEM(node, subscription);
        if (wanted->size > topic.size || memcmp(wanted->prefix, topic.data, wanted->size) != 0) {
            continue;
        }
        wb_parcel *copy = has_room ? wb_parcel_new(topic, message->frames + 1, message->count - 1) : NULL;
        if (copy == NULL) {
            is_missed = true;
        } else {
            copy->owner = wanted->id;
            wb_queue_add(&subscriber->inbox, copy);
            wb_flag_raise(&bus->for_dispatch);
        }
    }
    subscriber->missed += is_missed;
}

static void on_loss(wb_subscriber *subscriber) {
    free_all(&subscriber->cancelled);
    WB_EACH (node, &subscriber->subscriptions) {
        WB_ITEM(node, subscription)->is_on_socket = false;
    }
    subscriber->versions.sent = subscriber->versions.confirmed = 0;
    subscriber->dropped_by_bus = 0;
}

static void update_socket(wb_subscriber *subscriber, uint32_t interval_ms) {
    wb_channel *channel = &subscriber->channel;
    WB_EACH (node, &subscriber->cancelled) {
        wb_channel_filter(channel, ZMQ_UNSUBSCRIBE, weir_text(WB_ITEM(node, subscription)->prefix));
    }
    free_all(&subscriber->cancelled);
    WB_EACH (node, &subscriber->subscriptions) {
        subscription *wanted = WB_ITEM(node, subscription);
        if (!wanted->is_on_socket) {
            wb_channel_filter(channel, ZMQ_SUBSCRIBE, weir_text(wanted->prefix));
            wanted->is_on_socket = true;
        }
    }
    uint8_t buffer[WB_HEAD_BYTES];
    wb_versions *versions = &subscriber->versions;
    wb_channel_filter(channel, ZMQ_SUBSCRIBE, wb_pulse_topic(buffer, interval_ms, versions->wanted));
    if (versions->sent > 0) {
        wb_channel_filter(channel, ZMQ_UNSUBSCRIBE, wb_pulse_topic(buffer, interval_ms, versions->sent));
    }
    versions->sent = versions->wanted;
}

int64_t wb_subscriber_turn(weir_bus *bus, int64_t now) {
    wb_subscriber *subscriber = &bus->subscriber;
    wb_message *message = &bus->message;
    if (subscriber->versions.wanted == 0) {
        return WB_NEVER;
    }
    int received = 0;
    for (; received < WB_BATCH && wb_channel_receive(&subscriber->channel, message, now); received++) {
        wb_pulse pulse;
        if (wb_read_pulse(message->frames, message->count, &pulse)) {
            on_pulse(subscriber, &pulse);
        } else {
            on_publication(bus, message);
        }
    }
    if (received < WB_BATCH && wb_channel_tend(&subscriber->channel, now)) {
        on_loss(subscriber);
    }
    if (subscriber->channel.connected && subscriber->versions.sent != subscriber->versions.wanted) {
        update_socket(subscriber, bus->settings.heartbeat_ms);
    }
    return subscriber->channel.due_at;
}

static void handle(weir_bus *bus, const subscription *wanted, const wb_parcel *parcel) {
    wb_subscriber *subscriber = &bus->subscriber;
    weir_publication publication = {parcel->head, parcel->frames, parcel->count};
    weir_publication_handler *handler = wanted->handler;
    void *context = wanted->context;
    wb_running running;
    subscriber->is_handling = true;
    wb_handler_begin(bus, &running, wanted->id);
    handler(bus, &publication, context);
    wb_handler_end(bus, &running);
    subscriber->is_handling = false;
    /* Another thread may have found nothing that it could run, and lowered the flag. */
    if (subscriber->inbox.bytes > 0) {
        wb_flag_raise(&bus->for_dispatch);
    }
}

bool wb_subscriber_dispatch(weir_bus *bus) {
    wb_subscriber *subscriber = &bus->subscriber;
    wb_parcel *parcel;
    while (!subscriber->is_handling && (parcel = wb_queue_take(&subscriber->inbox)) != NULL) {
        WB_EACH (node, &subscriber->subscriptions) {
            const subscription *wanted = WB_ITEM(node, subscription);
            if (wanted->id == parcel->owner) {
                handle(bus, wanted, parcel);
                free(parcel);
                return true;
            }
        }
        free(parcel);
    }
    return false;
}

void wb_subscriber_free(weir_bus *bus) {
    free_all(&bus->subscriber.subscriptions);
    free_all(&bus->subscriber.cancelled);
    wb_queue_clear(&bus->subscriber.inbox);
}

static subscription *find(const weir_bus *bus, const char *prefix) {
    WB_EACH (node, &bus->subscriber.subscriptions) {
        if (strcmp(WB_ITEM(node, subscription)->prefix, prefix) == 0) {
            return WB_ITEM(node, subscription);
        }
    }
    return NULL;
}

static void announce(weir_bus *bus) {
    bus->subscriber.versions.wanted++;
    wb_flag_raise(&bus->for_network);
}

static weir_status add(weir_bus *bus, const char *prefix, weir_publication_handler *handler, void *context) {
    if (bus->is_closing) {
        return wb_closed();
    }
    if (find(bus, prefix) != NULL) {
        return wb_error(WEIR_INVALID, "this client already subscribes to \"%s\"", prefix);
    }
    if (bus->subscriber.count == MAX_SUBSCRIPTIONS) {
        return wb_error(WEIR_FULL, "a client has at most %d subscriptions", MAX_SUBSCRIPTIONS);
    }
    size_t size = strlen(prefix);
    subscription *wanted = malloc(sizeof *wanted + size + 1);
    if (wanted == NULL) {
        return wb_no_memory();
    }
    *wanted = (subscription){.id = ++bus->last_owner, .handler = handler, .context = context, .size = size};
    memcpy(wanted->prefix, prefix, size + 1);
    wb_list_append(&bus->subscriber.subscriptions, &wanted->node);
    bus->subscriber.count++;
    announce(bus);
    return WEIR_OK;
}

weir_status weir_subscribe(weir_bus *bus, const char *prefix, weir_publication_handler *handler, void *context) {
    WB_REQUIRE(bus);
    WB_REQUIRE(prefix);
    WB_REQUIRE(handler);
    if (strlen(prefix) > MAX_PREFIX_BYTES) {
        return wb_error(WEIR_INVALID, "a prefix takes at most %d bytes, not %zu", MAX_PREFIX_BYTES, strlen(prefix));
    }
    if (wb_is_pulse_topic(weir_text(prefix))) {
        return wb_error(WEIR_INVALID, "topics that start with FF \"weir\" belong to the bus");
    }
    pthread_mutex_lock(&bus->lock);
    weir_status status = add(bus, prefix, handler, context);
    pthread_mutex_unlock(&bus->lock);
    return status;
}

weir_status weir_unsubscribe(weir_bus *bus, const char *prefix) {
    WB_REQUIRE(bus);
    WB_REQUIRE(prefix);
    pthread_mutex_lock(&bus->lock);
    subscription *wanted = find(bus, prefix);
    weir_status status =
        wanted != NULL ? WEIR_OK : wb_error(WEIR_INVALID, "this client does not subscribe to \"%s\"", prefix);
    if (wanted != NULL) {
        uint64_t id = wanted->id;
        wb_list_remove(&wanted->node);
        bus->subscriber.count--;
        if (wanted->is_on_socket) {
            wb_list_append(&bus->subscriber.cancelled, &wanted->node);
        } else {
            free(wanted);
        }
        announce(bus);
        wb_await_handlers(bus, id);
    }
    pthread_mutex_unlock(&bus->lock);
    return status;
}
