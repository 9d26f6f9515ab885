#include "pending.h"

#include <stdlib.h>

/* Ids count upwards, so their low bits spread them evenly. */
static wb_call **bucket(const wb_pending *pending, uint64_t id) {
    return &pending->buckets[id & (pending->capacity - 1)];
}

static void add_to_bucket(wb_pending *pending, wb_call *call) {
    wb_call **first = bucket(pending, call->outcome.id);
    call->next_in_bucket = *first;
    *first = call;
}

static bool grow(wb_pending *pending) {
    size_t capacity = pending->capacity == 0 ? 64 : pending->capacity * 2;
    wb_call **buckets = calloc(capacity, sizeof *buckets);
    wb_call **heap = buckets == NULL ? NULL : realloc(pending->heap, capacity * sizeof *heap);
    if (heap == NULL) {
        free(buckets);
        return false;
    }
    free(pending->buckets);
    *pending = (wb_pending){heap, buckets, pending->count, capacity};
    for (size_t i = 0; i < pending->count; i++) {
        add_to_bucket(pending, heap[i]);
    }
    return true;
}

static void place(wb_pending *pending, wb_call *call, size_t index) {
    pending->heap[index] = call;
    call->heap_index = index;
}

/* Moves a hole in the heap up or down to where the call belongs, and puts it there. */
static void sift(wb_pending *pending, wb_call *call, size_t hole) {
    wb_call **heap = pending->heap;
    while (hole > 0 && heap[(hole - 1) / 2]->deadline > call->deadline) {
        place(pending, heap[(hole - 1) / 2], hole);
        hole = (hole - 1) / 2;
    }
    for (size_t child = 2 * hole + 1; child < pending->count; child = 2 * hole + 1) {
        if (child + 1 < pending->count && heap[child + 1]->deadline < heap[child]->deadline) {
            child++;
        }
        if (heap[child]->deadline >= call->deadline) {
            break;
        }
        place(pending, heap[child], hole);
        hole = child;
    }
    place(pending, call, hole);
}

bool wb_pending_add(wb_pending *pending, wb_call *call) {
    if (pending->count == pending->capacity && !grow(pending)) {
        return false;
    }
    add_to_bucket(pending, call);
    sift(pending, call, pending->count++);
    return true;
}

void wb_pending_remove(wb_pending *pending, wb_call *call) {
    wb_call **link = bucket(pending, call->outcome.id);
    while (*link != call) {
        link = &(*link)->next_in_bucket;
    }
    *link = call->next_in_bucket;
    wb_call *last = pending->heap[--pending->count];
    if (last != call) {
        sift(pending, last, call->heap_index);
    }
}

wb_call *wb_pending_find(const wb_pending *pending, uint64_t id) {
    wb_call *call = pending->count == 0 ? NULL : *bucket(pending, id);
    while (call != NULL && call->outcome.id != id) {
        call = call->next_in_bucket;
    }
    return call;
}

wb_call *wb_pending_earliest(const wb_pending *pending) {
    return pending->count == 0 ? NULL : pending->heap[0];
}

void wb_pending_free(wb_pending *pending) {
    free(pending->heap);
    free(pending->buckets);
}
