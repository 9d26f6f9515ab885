/* The conversation with the broker: heartbeats, registration, and who gets each message. */
#include "client.h"

/*
 * A HEARTBEAT may have been on its way before a HELLO arrived. So registration is confirmed by a management request
 * sent after the HELLO, whose id is this bit and the version of the services.
 */
#define CONFIRMATION (UINT64_C(1) << 63)

/* The broker has forgotten this client's services and jobs. */
static void register_again(weir_bus *bus) {
    wb_link *link = &bus->link;
    wb_worker_forget(bus);
    link->hello_at = 0;
    link->offers.confirmed = 0;
    if (link->offers.wanted > 0) {
        link->offers.wanted++;
    }
}

static void on_heartbeat(weir_bus *bus, const wb_head *head) {
    wb_link *link = &bus->link;
    if (wb_channel_check_session(&link->channel, head->id)) {
        link->is_up = true;
        link->largest_bytes = head->largest_bytes;
        if (head->expired) {
            register_again(bus);
        }
    }
}

static void on_message(weir_bus *bus, const wb_message *message, int64_t now) {
    static const weir_frame EMPTY = {"", 0};
    wb_head head = wb_read_head(message->frames[0]);
    const weir_frame *body = message->count > 1 ? message->frames + 1 : &EMPTY;
    size_t count = message->count > 1 ? message->count - 1 : 1;
    if (head.command == WB_HEARTBEAT) {
        on_heartbeat(bus, &head);
    } else if (head.command == WB_JOB) {
        wb_worker_receive(bus, &head, body, count, now);
    } else if (head.command != WB_UNKNOWN && (head.id & CONFIRMATION) != 0) {
        bus->link.offers.confirmed = head.id & ~CONFIRMATION;
    } else if (head.command != WB_UNKNOWN) {
        wb_requester_receive(bus, &head, body, count);
    }
}

static void on_loss(weir_bus *bus) {
    wb_link *link = &bus->link;
    /* A publisher hears nothing, so it cannot tell by itself that the bus's host has gone. */
    if (link->is_up && bus->publisher.channel.connected) {
        bus->publisher.channel.fault = link->channel.problem;
    }
    link->is_up = false;
    wb_requester_abandon(bus, &bus->requester.sent, link->channel.problem);
    register_again(bus);
}

/* Services are left out until the broker has told its largest message, which each reply is checked against. */
static bool send_hello(weir_bus *bus, int64_t now) {
    wb_link *link = &bus->link;
    if (now < link->hello_at && (!link->is_up || link->hello_version == link->offers.wanted)) {
        return true;
    }
    weir_frame hello = wb_hello_head(link->hello, bus->settings.heartbeat_ms);
    if (link->is_up) {
        hello = wb_worker_add_offers(bus, link->hello, hello);
    }
    if (!wb_channel_send(&link->channel, hello, NULL, 0)) {
        return false;
    }
    link->hello_at = now + bus->settings.heartbeat_ms;
    link->hello_version = link->is_up ? link->offers.wanted : 0;
    return true;
}

static void ask_for_confirmation(wb_link *link) {
    if (link->offers.sent == link->hello_version) {
        return;
    }
    uint8_t buffer[WB_HEAD_BYTES];
    weir_frame head = wb_request_head(buffer, CONFIRMATION | link->hello_version, 0, false, "mmi.service");
    weir_frame any_name = weir_text("mmi.service");
    if (wb_channel_send(&link->channel, head, &any_name, 1)) {
        link->offers.sent = link->hello_version;
    }
}

int64_t wb_link_turn(weir_bus *bus, int64_t now) {
    wb_link *link = &bus->link;
    int received = 0;
    for (; received < WB_BATCH && wb_channel_receive(&link->channel, &bus->message, now); received++) {
        on_message(bus, &bus->message, now);
    }
    /* Replies that came before a disconnection are read before it is. */
    if (received < WB_BATCH && wb_channel_tend(&link->channel, now)) {
        on_loss(bus);
    }
    int64_t due = link->channel.due_at;
    if (link->channel.connected && send_hello(bus, now)) {
        due = wb_min(due, link->hello_at);
        if (link->is_up) {
            ask_for_confirmation(link);
            wb_worker_send(bus);
            wb_requester_send(bus, now);
        }
    }
    return wb_min(due, wb_requester_expire(bus, now));
}
