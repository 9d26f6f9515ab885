/*
 * One connection to the bus. A socket is replaced as soon as its connection ends or falls silent, so that nothing
 * queued for one connection reaches the next. Only the network thread touches the sockets, and nothing here waits.
 */
#ifndef WB_CHANNEL_H
#define WB_CHANNEL_H

#include "settings.h"
#include "wire.h"

#include <zmq.h>

/* How many messages to move each way in a turn, so that no channel starves the others or the user's threads. */
#define WB_BATCH 256

/* Received frames, which last until the next wb_channel_receive or wb_message_release. */
typedef struct wb_message {
    size_t count;
    weir_frame frames[WB_MAX_FRAMES];
    zmq_msg_t parts[WB_MAX_FRAMES];
} wb_message;

typedef struct wb_channel {
    void *context;
    const wb_settings *settings;
    const char *address;
    int type;
    void *socket;
    void *monitor;
    unsigned sockets_made;
    bool connected;      /* the handshake is done */
    bool wants_out;      /* something waits to be sent */
    const char *fault;   /* why the socket must be replaced, or NULL */
    const char *problem; /* why the last one was */
    int64_t due_at;      /* when to open a socket, or to give up the open one */
    int64_t heard_at;
    bool is_overdue;
    bool has_session;
    uint64_t session;
    uint64_t connections_lost;
} wb_channel;

void wb_channel_init(wb_channel *channel, void *context, const wb_settings *settings, const char *address, int type);

/* Opens the socket when that is due, and closes it if it has failed. Returns true if it closed one. */
bool wb_channel_tend(wb_channel *channel, int64_t now);

/* Returns false if there is no message. */
bool wb_channel_receive(wb_channel *channel, wb_message *message, int64_t now);
void wb_message_release(wb_message *message);

/* Returns false, and asks to be woken for another try, if the message was not taken. */
bool wb_channel_send(wb_channel *channel, weir_frame head, const weir_frame *frames, size_t count);

/* ZMQ_SUBSCRIBE or ZMQ_UNSUBSCRIBE. */
void wb_channel_filter(wb_channel *channel, int option, weir_frame prefix);

/* Returns false, and faults the channel, if ZeroMQ has reconnected before its report of that was read. */
bool wb_channel_check_session(wb_channel *channel, uint64_t session);

/* Fills up to two items with what to wait for, and returns how many. */
int wb_channel_poll_items(const wb_channel *channel, zmq_pollitem_t *items);

void wb_channel_close(wb_channel *channel, int linger_ms);

#endif
