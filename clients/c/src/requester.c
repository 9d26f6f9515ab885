/* Calls, from the request to its one outcome. */
#include "client.h"

#include <stdlib.h>

/* Lets the broker's more exact reason arrive first. */
#define GRACE_MS 250

/* The text must last for ever, or lie in the answer, which the call takes over. */
static void end(weir_bus *bus, wb_call *call, int reason, const char *text, wb_parcel *answer) {
    wb_requester *requester = &bus->requester;
    wb_pending_remove(&requester->pending, call);
    wb_list_remove(&call->node);
    if (call->stage == WB_UNSENT) {
        requester->unsent_bytes -= call->parcel->bytes;
        free(call->parcel);
    }
    call->stage = WB_ENDED;
    call->parcel = answer;
    call->outcome.reason = reason;
    call->outcome.text = text;
    if (reason == WEIR_REPLIED) {
        call->outcome.frames = answer->frames;
        call->outcome.count = answer->count;
    }
    if (call->waiter != NULL) {
        pthread_cond_signal(call->waiter);
    } else {
        requester->ended_bytes += answer != NULL ? answer->bytes : 0;
        wb_list_append(&requester->ended, &call->node);
        wb_flag_raise(&bus->for_dispatch);
    }
}

static void nack_with_copy(weir_bus *bus, wb_call *call, int reason, weir_frame text) {
    wb_parcel *copy = wb_parcel_new(text, NULL, 0);
    end(bus, call, reason, copy != NULL ? copy->head.data : "", copy);
}

void wb_requester_receive(weir_bus *bus, const wb_head *head, const weir_frame *frames, size_t count) {
    wb_call *call = wb_pending_find(&bus->requester.pending, head->id);
    if (call == NULL) {
        return;
    }
    bool has_room = call->waiter != NULL || bus->requester.ended_bytes < bus->settings.queue_bytes;
    if (head->command == WB_NACK) {
        nack_with_copy(bus, call, head->reason, head->text);
        return;
    }
    wb_parcel *reply = has_room ? wb_parcel_new(weir_text(""), frames, count) : NULL;
    if (reply != NULL) {
        end(bus, call, WEIR_REPLIED, "", reply);
    } else {
        end(bus, call, WEIR_NACK_OVERLOADED, "the client had no room for the reply", NULL);
    }
}

/* Returns false if the call must wait for room in the socket. */
static bool send_call(weir_bus *bus, wb_call *call, int64_t now) {
    wb_parcel *request = call->parcel;
    if (now > call->deadline) {
        end(bus, call, WEIR_NACK_TIMEOUT, "the time ran out before the request could be sent", NULL);
        return true;
    }
    uint8_t buffer[WB_HEAD_BYTES];
    uint32_t left_ms = (uint32_t)wb_max(1, wb_min(call->deadline - now, UINT32_MAX));
    weir_frame head = wb_request_head(buffer, call->outcome.id, left_ms, call->resend, request->head.data);
    if (wb_check_size(head, request->frames, request->count, bus->link.largest_bytes) != WEIR_OK) {
        nack_with_copy(bus, call, WEIR_NACK_TOO_LARGE, weir_text(weir_last_error()));
        return true;
    }
    if (!wb_channel_send(&bus->link.channel, head, request->frames, request->count)) {
        return false;
    }
    bus->requester.unsent_bytes -= request->bytes;
    free(request);
    call->parcel = NULL;
    call->stage = WB_SENT;
    wb_list_remove(&call->node);
    wb_list_append(&bus->requester.sent, &call->node);
    return true;
}

void wb_requester_send(weir_bus *bus, int64_t now) {
    wb_node *unsent = &bus->requester.unsent;
    for (int sent = 0; !wb_list_is_empty(unsent); sent++) {
        if (sent == WB_BATCH || !send_call(bus, WB_ITEM(unsent->next, wb_call), now)) {
            bus->link.channel.wants_out = true;
            return;
        }
    }
}

int64_t wb_requester_expire(weir_bus *bus, int64_t now) {
    wb_call *call;
    while ((call = wb_pending_earliest(&bus->requester.pending)) != NULL && now >= call->deadline + GRACE_MS) {
        if (!bus->link.is_up) {
            end(bus, call, WEIR_NACK_BROKER_LOST, bus->link.channel.problem, NULL);
        } else if (bus->link.channel.heard_at < call->deadline) {
            end(bus, call, WEIR_NACK_BROKER_LOST, "the broker did not answer", NULL);
        } else {
            end(bus, call, WEIR_NACK_TIMEOUT, "the broker is alive, but did not answer in time", NULL);
        }
    }
    return call == NULL ? WB_NEVER : call->deadline + GRACE_MS;
}

void wb_requester_abandon(weir_bus *bus, wb_node *stage, const char *why) {
    while (!wb_list_is_empty(stage)) {
        end(bus, WB_ITEM(stage->next, wb_call), WEIR_NACK_BROKER_LOST, why, NULL);
    }
}

bool wb_requester_dispatch(weir_bus *bus) {
    wb_requester *requester = &bus->requester;
    if (wb_list_is_empty(&requester->ended)) {
        return false;
    }
    wb_call *call = WB_ITEM(wb_list_shift(&requester->ended), wb_call);
    requester->ended_bytes -= call->parcel != NULL ? call->parcel->bytes : 0;
    requester->count--;
    pthread_mutex_unlock(&bus->lock);
    call->handler(bus, &call->outcome, call->context);
    weir_outcome_free(&call->outcome);
    pthread_mutex_lock(&bus->lock);
    return true;
}

static weir_status make_call(const weir_request *request, wb_call **made) {
    if (request->timeout_ms == 0) {
        return wb_error(WEIR_INVALID, "a request needs a timeout_ms of at least 1");
    }
    weir_status status = wb_check_name(request->service);
    if (status != WEIR_OK || (status = wb_check_frames(request->frames, request->count)) != WEIR_OK) {
        return status;
    }
    wb_parcel *parcel = wb_parcel_new(weir_text(request->service), request->frames, request->count);
    if (parcel == NULL || (*made = malloc(sizeof **made)) == NULL) {
        free(parcel);
        return wb_no_memory();
    }
    **made = (wb_call){.parcel = parcel, .deadline = wb_now() + request->timeout_ms, .resend = request->resend};
    return WEIR_OK;
}

static weir_status admit(weir_bus *bus, wb_call *call) {
    wb_requester *requester = &bus->requester;
    if (bus->is_closing) {
        return wb_closed();
    }
    if (requester->count >= bus->settings.max_calls) {
        return wb_error(WEIR_FULL, "%zu calls are pending, which is max_calls", requester->count);
    }
    if (requester->unsent_bytes >= bus->settings.queue_bytes) {
        return wb_error(WEIR_FULL, "unsent requests have reached queue_bytes, %zu", bus->settings.queue_bytes);
    }
    call->outcome.id = ++requester->last_id;
    if (!wb_pending_add(&requester->pending, call)) {
        return wb_no_memory();
    }
    wb_list_append(&requester->unsent, &call->node);
    requester->unsent_bytes += call->parcel->bytes;
    requester->count++;
    wb_flag_raise(&bus->for_network);
    return WEIR_OK;
}

weir_status weir_call_async(weir_bus *bus, const weir_request *request, weir_outcome_handler *handler, void *context,
                            uint64_t *id) {
    WB_REQUIRE(bus);
    WB_REQUIRE(request);
    WB_REQUIRE(request->service);
    WB_REQUIRE(handler);
    wb_call *call = NULL;
    weir_status status = make_call(request, &call);
    if (call == NULL) {
        return status;
    }
    call->handler = handler;
    call->context = context;
    pthread_mutex_lock(&bus->lock);
    status = admit(bus, call);
    /* Written under the lock, so that a handler on another thread finds it. */
    if (status == WEIR_OK && id != NULL) {
        *id = call->outcome.id;
    }
    pthread_mutex_unlock(&bus->lock);
    if (status != WEIR_OK) {
        weir_outcome_free(&call->outcome);
    }
    return status;
}

weir_status weir_call(weir_bus *bus, const weir_request *request, weir_outcome **outcome) {
    WB_REQUIRE(outcome);
    *outcome = NULL;
    WB_REQUIRE(bus);
    WB_REQUIRE(request);
    WB_REQUIRE(request->service);
    wb_call *call = NULL;
    weir_status status = make_call(request, &call);
    if (call == NULL) {
        return status;
    }
    pthread_cond_t ended;
    pthread_cond_init(&ended, NULL);
    call->waiter = &ended;
    pthread_mutex_lock(&bus->lock);
    status = admit(bus, call);
    if (status == WEIR_OK) {
        while (call->stage != WB_ENDED) {
            pthread_cond_wait(&ended, &bus->lock);
        }
        bus->requester.count--;
        *outcome = &call->outcome;
    }
    pthread_mutex_unlock(&bus->lock);
    call->waiter = NULL;
    pthread_cond_destroy(&ended);
    if (status != WEIR_OK) {
        weir_outcome_free(&call->outcome);
    }
    return status;
}

void weir_outcome_free(weir_outcome *outcome) {
    wb_call *call = (wb_call *)outcome;
    if (call != NULL) {
        free(call->parcel);
        free(call);
    }
}
