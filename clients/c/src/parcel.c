#include "parcel.h"

#include "error.h"

#include <stdalign.h>
#include <stdlib.h>

/* Far above any message that a bus takes, and low enough that sums of sizes cannot overflow. */
#define MAX_BODY_BYTES ((size_t)1 << 30)

weir_status wb_check_frames(const weir_frame *frames, size_t count) {
    if (frames == NULL && count > 0) {
        return wb_error(WEIR_INVALID, "frames is NULL, but count is %zu", count);
    }
    size_t room = MAX_BODY_BYTES;
    for (size_t i = 0; i < count; i++) {
        if (frames[i].data == NULL && frames[i].size > 0) {
            return wb_error(WEIR_INVALID, "frame %zu has a size of %zu, but no data", i, frames[i].size);
        }
        if (frames[i].size >= room) {
            return wb_error(WEIR_TOO_LARGE, "the body takes 1 GiB or more");
        }
        room -= frames[i].size + 1;
    }
    return WEIR_OK;
}

/* Room for that many bytes and a zero, up to the next boundary that suits any type. */
static size_t padded(size_t size) {
    return (size / alignof(max_align_t) + 1) * alignof(max_align_t);
}

static weir_frame copy(weir_frame from, char **cursor) {
    char *to = *cursor;
    if (from.size > 0) {
        memcpy(to, from.data, from.size);
    }
    to[from.size] = '\0';
    *cursor += padded(from.size);
    return (weir_frame){to, from.size};
}

wb_parcel *wb_parcel_new(weir_frame head, const weir_frame *frames, size_t count) {
    size_t index_bytes = padded(sizeof(wb_parcel) + count * sizeof(weir_frame));
    size_t bytes = index_bytes + padded(head.size);
    for (size_t i = 0; i < count; i++) {
        bytes += padded(frames[i].size);
    }
    wb_parcel *parcel = malloc(bytes);
    if (parcel == NULL) {
        return NULL;
    }
    char *cursor = (char *)parcel + index_bytes;
    *parcel = (wb_parcel){.bytes = bytes, .count = count};
    parcel->head = copy(head, &cursor);
    for (size_t i = 0; i < count; i++) {
        parcel->frames[i] = copy(frames[i], &cursor);
    }
    return parcel;
}

void wb_queue_init(wb_queue *queue) {
    wb_list_init(&queue->parcels);
    queue->bytes = 0;
}

void wb_queue_add(wb_queue *queue, wb_parcel *parcel) {
    wb_list_append(&queue->parcels, &parcel->node);
    queue->bytes += parcel->bytes;
}

wb_parcel *wb_queue_peek(const wb_queue *queue) {
    return wb_list_is_empty(&queue->parcels) ? NULL : WB_ITEM(queue->parcels.next, wb_parcel);
}

wb_parcel *wb_queue_take(wb_queue *queue) {
    if (wb_list_is_empty(&queue->parcels)) {
        return NULL;
    }
    wb_parcel *parcel = WB_ITEM(wb_list_shift(&queue->parcels), wb_parcel);
    queue->bytes -= parcel->bytes;
    return parcel;
}

void wb_queue_clear(wb_queue *queue) {
    while (!wb_list_is_empty(&queue->parcels)) {
        free(wb_queue_take(queue));
    }
}
