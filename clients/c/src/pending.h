/* The calls that have not ended, found by id or by the earliest deadline. */
#ifndef WB_PENDING_H
#define WB_PENDING_H

#include "parcel.h"

#include <pthread.h>

typedef struct wb_call {
    weir_outcome outcome; /* first, so that the user's pointer to it is one to the call */
    wb_node node;         /* in the list of its stage */
    enum {
        WB_UNSENT,
        WB_SENT,
        WB_ENDED
    } stage;
    wb_parcel *parcel; /* the service and body while unsent; the text and body once ended */
    int64_t deadline;
    bool resend;
    weir_outcome_handler *handler;
    void *context;
    pthread_cond_t *waiter; /* in place of a handler, for a call that blocks */
    struct wb_call *next_in_bucket;
    size_t heap_index;
} wb_call;

typedef struct wb_pending {
    wb_call **heap;
    wb_call **buckets;
    size_t count;
    size_t capacity; /* of both arrays; a power of two */
} wb_pending;

/* Returns false if memory ran out. */
bool wb_pending_add(wb_pending *pending, wb_call *call);
void wb_pending_remove(wb_pending *pending, wb_call *call);

/* Both return NULL if there is none. */
wb_call *wb_pending_find(const wb_pending *pending, uint64_t id);
wb_call *wb_pending_earliest(const wb_pending *pending);

void wb_pending_free(wb_pending *pending);

#endif
