/* A copy of some frames in one allocation, and a queue of them that knows its size. */
#ifndef WB_PARCEL_H
#define WB_PARCEL_H

#include "list.h"

#include <weir/bus.h>

typedef struct wb_parcel {
    wb_node node;
    uint64_t owner; /* the subscription that it is for, if any */
    size_t bytes;   /* the memory that it takes */
    weir_frame head;
    size_t count;
    weir_frame frames[];
} wb_parcel;

/* Checks a body that came from the user. */
weir_status wb_check_frames(const weir_frame *frames, size_t count);

/* Returns NULL if memory ran out. Release it with free. */
wb_parcel *wb_parcel_new(weir_frame head, const weir_frame *frames, size_t count);

typedef struct wb_queue {
    wb_node parcels;
    size_t bytes;
} wb_queue;

void wb_queue_init(wb_queue *queue);
void wb_queue_add(wb_queue *queue, wb_parcel *parcel);

/* Both return NULL if it is empty. */
wb_parcel *wb_queue_peek(const wb_queue *queue);
wb_parcel *wb_queue_take(wb_queue *queue);

void wb_queue_clear(wb_queue *queue);

#endif
