/*
 * The state of a client, and how its parts call each other.
 *
 * One lock guards it all. Each wb_ function here is called with the lock held. The network thread lets go of it only to
 * wait, and a dispatching thread only to wait or to run a handler.
 */
#ifndef WB_CLIENT_H
#define WB_CLIENT_H

#include "channel.h"
#include "clock.h"
#include "error.h"
#include "flag.h"
#include "pending.h"

/* Follows changes to the services or subscriptions on their way to the bus. Each change has the next number. */
typedef struct wb_versions {
    uint64_t wanted;
    uint64_t sent;
    uint64_t confirmed;
} wb_versions;

typedef struct wb_link {
    wb_channel channel;
    bool is_up;             /* the broker has answered on this connection */
    uint32_t largest_bytes; /* as the broker last told */
    int64_t hello_at;
    uint64_t hello_version; /* of the services in the last HELLO */
    wb_versions offers;
    uint8_t hello[WB_HELLO_BYTES];
} wb_link;

typedef struct wb_requester {
    wb_pending pending;
    wb_node unsent, sent, ended;
    size_t unsent_bytes, ended_bytes;
    size_t count; /* in all three stages */
    uint64_t last_id;
} wb_requester;

typedef struct wb_worker {
    wb_node services;
    size_t service_count;
    wb_node jobs_in_hand;
    wb_queue answers; /* no longer than the instances offered */
} wb_worker;

typedef struct wb_publisher {
    wb_channel channel;
    wb_queue queue;
    uint64_t taken, finished, refused;
} wb_publisher;

typedef struct wb_subscriber {
    wb_channel channel;
    wb_node subscriptions;
    wb_node cancelled; /* but still set on the socket */
    size_t count;
    wb_versions versions;
    wb_queue inbox;
    bool is_handling;
    uint64_t dropped_by_bus; /* on this connection */
    uint64_t missed;
} wb_subscriber;

/* Notes, on the stack of a dispatching thread, whose handler it is running. */
typedef struct wb_running {
    wb_node node;
    pthread_t thread;
    uint64_t owner;
} wb_running;

struct weir_bus {
    wb_settings settings;
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed; /* after each turn of the network thread, and each handler */
    wb_flag for_network;
    wb_flag for_dispatch;
    bool is_closing, is_closed;
    int64_t close_by;
    uint64_t last_owner; /* numbers services and subscriptions, which may be gone by the time they are looked for */
    wb_node running;
    unsigned dispatch_turn;
    wb_link link;
    wb_requester requester;
    wb_worker worker;
    wb_publisher publisher;
    wb_subscriber subscriber;
    wb_message message;
};

/* network.c */
void *wb_network_run(void *bus);

/* dispatch.c: the first two bracket a handler, and release the lock for it. */
void wb_handler_begin(weir_bus *bus, wb_running *running, uint64_t owner);
void wb_handler_end(weir_bus *bus, wb_running *running);
void wb_await_handlers(weir_bus *bus, uint64_t owner);

/* Each _turn does what it can without waiting, and returns when the next is due if nothing wakes the thread before. */
int64_t wb_link_turn(weir_bus *bus, int64_t now);
int64_t wb_publisher_turn(weir_bus *bus, int64_t now);
int64_t wb_subscriber_turn(weir_bus *bus, int64_t now);

/* Each _dispatch runs one handler, or returns false. */
bool wb_requester_dispatch(weir_bus *bus);
bool wb_worker_dispatch(weir_bus *bus);
bool wb_subscriber_dispatch(weir_bus *bus);

/* requester.c */
void wb_requester_send(weir_bus *bus, int64_t now);
void wb_requester_receive(weir_bus *bus, const wb_head *head, const weir_frame *frames, size_t count);
int64_t wb_requester_expire(weir_bus *bus, int64_t now);
void wb_requester_abandon(weir_bus *bus, wb_node *stage, const char *why);

/* worker.c */
weir_frame wb_worker_add_offers(weir_bus *bus, uint8_t *buffer, weir_frame hello);
void wb_worker_send(weir_bus *bus);
void wb_worker_receive(weir_bus *bus, const wb_head *head, const weir_frame *frames, size_t count, int64_t now);
void wb_worker_forget(weir_bus *bus);
void wb_worker_free(weir_bus *bus);

/* subscriber.c */
void wb_subscriber_free(weir_bus *bus);

#endif
