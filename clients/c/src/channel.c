#include "channel.h"

#include "clock.h"

#include <stdio.h>

enum {
    SILENT_INTERVALS = 3,
    /* A short heartbeat interval must not cut off each attempt to connect. */
    CONNECT_MS = 5000,
    /* If it was this process that stood still, what arrived meanwhile needs a moment to come through. */
    LAST_LOOK_MS = 100,
    RETRY_MS = 100,
    SLOW_RETRY_MS = 1000,
    /* ZeroMQ counts its queues in messages, so they are kept short, and the client's own are counted in bytes. */
    SOCKET_MESSAGES = 256,
    EVENTS = ZMQ_EVENT_HANDSHAKE_SUCCEEDED | ZMQ_EVENT_HANDSHAKE_FAILED_AUTH | ZMQ_EVENT_DISCONNECTED
};

void wb_channel_init(wb_channel *channel, void *context, const wb_settings *settings, const char *address, int type) {
    *channel = (wb_channel){
        .context = context, .settings = settings, .address = address, .type = type, .problem = "not connected yet"};
}

static int64_t silence_ms(const wb_channel *channel) {
    return (int64_t)channel->settings->heartbeat_ms * SILENT_INTERVALS;
}

static bool set_number(void *socket, int option, int value) {
    return zmq_setsockopt(socket, option, &value, sizeof value) == 0;
}

static bool set_text(void *socket, int option, const char *value) {
    return value[0] == '\0' || zmq_setsockopt(socket, option, value, strlen(value)) == 0;
}

static bool configure(const wb_channel *channel) {
    void *socket = channel->socket;
    /* A SUB socket drops subscriptions that pass its limit. With IPv6 on, "localhost" would stop meaning 127.0.0.1. */
    return set_number(socket, ZMQ_SNDHWM, channel->type == ZMQ_SUB ? 0 : SOCKET_MESSAGES) &&
           set_number(socket, ZMQ_RCVHWM, SOCKET_MESSAGES) && set_number(socket, ZMQ_RECONNECT_IVL, RETRY_MS) &&
           set_number(socket, ZMQ_RECONNECT_IVL_MAX, SLOW_RETRY_MS) &&
           set_number(socket, ZMQ_IPV6, strchr(channel->address, '[') != NULL) &&
           set_text(socket, ZMQ_PLAIN_USERNAME, channel->settings->username) &&
           set_text(socket, ZMQ_PLAIN_PASSWORD, channel->settings->password);
}

static void open_socket(wb_channel *channel, int64_t now) {
    char monitor_address[64];
    snprintf(monitor_address, sizeof monitor_address, "inproc://monitor-%d-%u", channel->type, channel->sockets_made++);
    channel->due_at = now + wb_max(CONNECT_MS, silence_ms(channel));
    if ((channel->socket = zmq_socket(channel->context, channel->type)) == NULL ||
        (channel->monitor = zmq_socket(channel->context, ZMQ_PAIR)) == NULL || !configure(channel) ||
        zmq_socket_monitor(channel->socket, monitor_address, EVENTS) != 0 ||
        zmq_connect(channel->monitor, monitor_address) != 0 || zmq_connect(channel->socket, channel->address) != 0) {
        channel->fault = zmq_errno() == EINVAL ? "libzmq does not accept the address" : "no socket could be made";
    }
}

void wb_channel_close(wb_channel *channel, int linger_ms) {
    if (channel->socket != NULL) {
        /* Stopped first: libzmq blocks on reporting to a monitor that has gone. */
        zmq_socket_monitor(channel->socket, NULL, 0);
        set_number(channel->socket, ZMQ_LINGER, channel->connected ? linger_ms : 0);
        zmq_close(channel->socket);
    }
    if (channel->monitor != NULL) {
        set_number(channel->monitor, ZMQ_LINGER, 0);
        zmq_close(channel->monitor);
    }
    channel->socket = channel->monitor = NULL;
    channel->connected = channel->has_session = channel->wants_out = channel->is_overdue = false;
    channel->fault = NULL;
}

static void read_events(wb_channel *channel) {
    uint16_t event;
    while (channel->fault == NULL && zmq_recv(channel->monitor, &event, sizeof event, ZMQ_DONTWAIT) >= 0) {
        char address;
        zmq_recv(channel->monitor, &address, sizeof address, ZMQ_DONTWAIT);
        if (event == ZMQ_EVENT_HANDSHAKE_SUCCEEDED) {
            channel->connected = true;
            if (channel->type == ZMQ_PUSH) {
                channel->due_at = WB_NEVER;
            }
        } else if (event == ZMQ_EVENT_HANDSHAKE_FAILED_AUTH) {
            channel->fault = "the bus refused the credentials";
        } else if (event == ZMQ_EVENT_DISCONNECTED) {
            channel->fault = channel->connected ? "the connection was closed"
                                                : "the handshake failed; check the port and the credentials";
        }
    }
}

bool wb_channel_tend(wb_channel *channel, int64_t now) {
    channel->wants_out = false;
    if (channel->socket == NULL) {
        if (now < channel->due_at) {
            return false;
        }
        open_socket(channel, now);
    }
    read_events(channel);
    if (now >= channel->due_at && !channel->is_overdue) {
        channel->is_overdue = true;
        channel->due_at = now + LAST_LOOK_MS;
    }
    bool is_silent = channel->fault == NULL && now >= channel->due_at;
    if (is_silent) {
        channel->fault = channel->connected ? "the bus has fallen silent" : "nothing answers";
    }
    if (channel->fault == NULL) {
        return false;
    }
    channel->problem = channel->fault;
    channel->connections_lost += channel->connected;
    channel->due_at = now + (channel->connected || is_silent ? RETRY_MS : SLOW_RETRY_MS);
    wb_channel_close(channel, 0);
    return true;
}

void wb_message_release(wb_message *message) {
    while (message->count > 0) {
        zmq_msg_close(&message->parts[--message->count]);
    }
}

bool wb_channel_receive(wb_channel *channel, wb_message *message, int64_t now) {
    wb_message_release(message);
    if (!channel->connected || channel->fault != NULL) {
        return false;
    }
    while (message->count < WB_MAX_FRAMES) {
        zmq_msg_t *part = &message->parts[message->count];
        zmq_msg_init(part);
        if (zmq_msg_recv(part, channel->socket, ZMQ_DONTWAIT) < 0) {
            zmq_msg_close(part);
            if (message->count == 0) {
                return false;
            }
            break;
        }
        message->frames[message->count++] = (weir_frame){zmq_msg_data(part), zmq_msg_size(part)};
        if (!zmq_msg_more(part)) {
            channel->heard_at = now;
            channel->is_overdue = false;
            channel->due_at = now + silence_ms(channel);
            return true;
        }
    }
    channel->fault = "a message was cut short or had too many frames";
    wb_message_release(message);
    return false;
}

static bool send_frame(wb_channel *channel, weir_frame frame, bool more) {
    return zmq_send(channel->socket, frame.data, frame.size, ZMQ_DONTWAIT | (more ? ZMQ_SNDMORE : 0)) >= 0;
}

bool wb_channel_send(wb_channel *channel, weir_frame head, const weir_frame *frames, size_t count) {
    if (channel->fault != NULL || !send_frame(channel, head, count > 0)) {
        channel->wants_out = true;
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        if (!send_frame(channel, frames[i], i + 1 < count)) {
            channel->fault = "a message could be sent only in part";
            return false;
        }
    }
    return true;
}

void wb_channel_filter(wb_channel *channel, int option, weir_frame prefix) {
    if (zmq_setsockopt(channel->socket, option, prefix.data, prefix.size) != 0) {
        channel->fault = "a subscription could not be changed";
    }
}

bool wb_channel_check_session(wb_channel *channel, uint64_t session) {
    if (channel->has_session && channel->session != session) {
        channel->fault = "the connection was closed";
        return false;
    }
    channel->has_session = true;
    channel->session = session;
    return true;
}

int wb_channel_poll_items(const wb_channel *channel, zmq_pollitem_t *items) {
    if (channel->socket == NULL) {
        return 0;
    }
    items[0] = (zmq_pollitem_t){.socket = channel->monitor, .events = ZMQ_POLLIN};
    items[1] = (zmq_pollitem_t){.socket = channel->socket,
                                .events = channel->wants_out ? ZMQ_POLLIN | ZMQ_POLLOUT : ZMQ_POLLIN};
    return channel->connected ? 2 : 1;
}
