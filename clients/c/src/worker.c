/* Services, and their jobs from arrival to answer. */
#include "client.h"

#include <stdlib.h>

typedef struct service {
    wb_node node;
    uint64_t id;
    unsigned instances;
    unsigned in_hand;
    wb_node waiting; /* the broker sends no more than the instances, but forgets those in hand when it restarts */
    weir_job_handler *handler;
    void *context;
    char name[];
} service;

typedef struct job {
    weir_job view; /* first, so that the user's pointer to it is one to the job */
    wb_node node;
    uint64_t service_id;
    uint64_t token;
    int64_t deadline;
    wb_parcel *parcel;
} job;

static service *find_by_name(const weir_bus *bus, weir_frame name) {
    WB_EACH (node, &bus->worker.services) {
        service *candidate = WB_ITEM(node, service);
        if (strlen(candidate->name) == name.size && memcmp(candidate->name, name.data, name.size) == 0) {
            return candidate;
        }
    }
    return NULL;
}

static void free_job(job *done) {
    free(done->parcel);
    free(done);
}

static void free_jobs(wb_node *jobs) {
    while (!wb_list_is_empty(jobs)) {
        free_job(WB_ITEM(wb_list_shift(jobs), job));
    }
}

static weir_status queue_answer(weir_bus *bus, wb_parcel *answer) {
    wb_flag_raise(&bus->for_network);
    if (answer == NULL) {
        /* Hanging up is the one answer that needs no memory. */
        bus->link.channel.fault = bus->link.is_up ? "out of memory" : bus->link.channel.fault;
        return wb_no_memory();
    }
    if (bus->link.is_up) {
        wb_queue_add(&bus->worker.answers, answer);
    } else {
        free(answer);
    }
    return WEIR_OK;
}

static weir_status queue_failure(weir_bus *bus, uint64_t token, const char *text) {
    uint8_t buffer[WB_HEAD_BYTES];
    return queue_answer(bus, wb_parcel_new(wb_fail_head(buffer, token, text), NULL, 0));
}

static void decline(weir_bus *bus, uint64_t token) {
    uint8_t buffer[WB_HEAD_BYTES];
    queue_answer(bus, wb_parcel_new(wb_decline_head(buffer, token), NULL, 0));
}

weir_frame wb_worker_add_offers(weir_bus *bus, uint8_t *buffer, weir_frame hello) {
    WB_EACH (node, &bus->worker.services) {
        const service *offered = WB_ITEM(node, service);
        hello = wb_add_offer(buffer, hello, offered->name, (uint16_t)offered->instances);
    }
    return hello;
}

void wb_worker_send(weir_bus *bus) {
    const wb_parcel *answer;
    while ((answer = wb_queue_peek(&bus->worker.answers)) != NULL &&
           wb_channel_send(&bus->link.channel, answer->head, answer->frames, answer->count)) {
        free(wb_queue_take(&bus->worker.answers));
    }
}

void wb_worker_receive(weir_bus *bus, const wb_head *head, const weir_frame *frames, size_t count, int64_t now) {
    service *offered = find_by_name(bus, head->text);
    if (offered == NULL) {
        decline(bus, head->id);
        return;
    }
    wb_parcel *parcel = wb_parcel_new(head->text, frames, count);
    job *arrived = parcel == NULL ? NULL : malloc(sizeof *arrived);
    if (arrived == NULL) {
        free(parcel);
        queue_failure(bus, head->id, "the worker is out of memory");
        return;
    }
    *arrived = (job){
        .view = {.service = parcel->head.data, .frames = parcel->frames, .count = parcel->count},
        .service_id = offered->id,
        .token = head->id,
        .deadline = head->time_left_ms == 0 ? WB_NEVER : now + head->time_left_ms,
        .parcel = parcel,
    };
    wb_list_append(&offered->waiting, &arrived->node);
    wb_flag_raise(&bus->for_dispatch);
}

/* Drops what the broker no longer expects an answer to. Jobs in hand stay the user's. */
void wb_worker_forget(weir_bus *bus) {
    WB_EACH (node, &bus->worker.services) {
        free_jobs(&WB_ITEM(node, service)->waiting);
    }
    wb_queue_clear(&bus->worker.answers);
}

void wb_worker_free(weir_bus *bus) {
    wb_worker_forget(bus);
    free_jobs(&bus->worker.jobs_in_hand);
    while (!wb_list_is_empty(&bus->worker.services)) {
        free(WB_ITEM(wb_list_shift(&bus->worker.services), service));
    }
}

/* Returns the service's next job if an instance is free for it. Nobody waits for one whose time is up. */
static job *take_job(weir_bus *bus, service *offered) {
    while (offered->in_hand < offered->instances && !wb_list_is_empty(&offered->waiting)) {
        job *next = WB_ITEM(wb_list_shift(&offered->waiting), job);
        int64_t left_ms = next->deadline - wb_now();
        if (left_ms >= 0) {
            next->view.time_left_ms = next->deadline == WB_NEVER ? 0 : (uint32_t)wb_max(1, left_ms);
            wb_list_append(&bus->worker.jobs_in_hand, &next->node);
            offered->in_hand++;
            return next;
        }
        queue_failure(bus, next->token, "the time ran out before the job could start");
        free_job(next);
    }
    return NULL;
}

bool wb_worker_dispatch(weir_bus *bus) {
    WB_EACH (node, &bus->worker.services) {
        service *offered = WB_ITEM(node, service);
        job *next = take_job(bus, offered);
        if (next != NULL) {
            /* To the back, so that services take turns. */
            wb_list_remove(node);
            wb_list_append(&bus->worker.services, node);
            weir_job_handler *handler = offered->handler;
            void *context = offered->context;
            wb_running running;
            wb_handler_begin(bus, &running, offered->id);
            handler(bus, &next->view, context);
            wb_handler_end(bus, &running);
            return true;
        }
    }
    return false;
}

static void release(weir_bus *bus, job *answered) {
    WB_EACH (node, &bus->worker.services) {
        service *offered = WB_ITEM(node, service);
        if (offered->id == answered->service_id) {
            offered->in_hand--;
            if (!wb_list_is_empty(&offered->waiting)) {
                wb_flag_raise(&bus->for_dispatch);
            }
        }
    }
    wb_list_remove(&answered->node);
    free_job(answered);
}

weir_status weir_reply(weir_bus *bus, weir_job *view, const weir_frame *frames, size_t count) {
    WB_REQUIRE(bus);
    WB_REQUIRE(view);
    job *answered = (job *)view;
    uint8_t buffer[WB_HEAD_BYTES];
    weir_frame head = wb_done_head(buffer, answered->token);
    weir_status status = wb_check_frames(frames, count);
    pthread_mutex_lock(&bus->lock);
    if (bus->is_closing) {
        status = wb_closed();
    } else if (status != WEIR_OK || (status = wb_check_size(head, frames, count, bus->link.largest_bytes)) != WEIR_OK) {
        queue_failure(bus, answered->token, weir_last_error());
    } else {
        status = queue_answer(bus, wb_parcel_new(head, frames, count));
    }
    release(bus, answered);
    pthread_mutex_unlock(&bus->lock);
    return status;
}

weir_status weir_fail(weir_bus *bus, weir_job *view, const char *text) {
    WB_REQUIRE(bus);
    WB_REQUIRE(view);
    job *answered = (job *)view;
    pthread_mutex_lock(&bus->lock);
    weir_status status = bus->is_closing ? wb_closed() : queue_failure(bus, answered->token, text != NULL ? text : "");
    release(bus, answered);
    pthread_mutex_unlock(&bus->lock);
    return status;
}

static void announce(weir_bus *bus) {
    bus->link.offers.wanted++;
    wb_flag_raise(&bus->for_network);
}

static weir_status add_service(weir_bus *bus, const char *name, unsigned instances, weir_job_handler *handler,
                               void *context) {
    if (bus->is_closing) {
        return wb_closed();
    }
    if (find_by_name(bus, weir_text(name)) != NULL) {
        return wb_error(WEIR_INVALID, "this client already serves \"%s\"", name);
    }
    if (bus->worker.service_count == WB_MAX_SERVICES) {
        return wb_error(WEIR_FULL, "a client has at most %d services", WB_MAX_SERVICES);
    }
    service *offered = malloc(sizeof *offered + strlen(name) + 1);
    if (offered == NULL) {
        return wb_no_memory();
    }
    *offered = (service){.id = ++bus->last_owner, .instances = instances, .handler = handler, .context = context};
    strcpy(offered->name, name);
    wb_list_init(&offered->waiting);
    wb_list_append(&bus->worker.services, &offered->node);
    bus->worker.service_count++;
    announce(bus);
    return WEIR_OK;
}

weir_status weir_serve(weir_bus *bus, const char *name, unsigned instances, weir_job_handler *handler, void *context) {
    WB_REQUIRE(bus);
    WB_REQUIRE(name);
    WB_REQUIRE(handler);
    if (wb_check_name(name) != WEIR_OK) {
        return WEIR_INVALID;
    }
    if (strncmp(name, "mmi.", 4) == 0) {
        return wb_error(WEIR_INVALID, "names that start with \"mmi.\" belong to the broker");
    }
    if (instances < 1 || instances > UINT16_MAX) {
        return wb_error(WEIR_INVALID, "instances must be from 1 to %d, not %u", UINT16_MAX, instances);
    }
    pthread_mutex_lock(&bus->lock);
    weir_status status = add_service(bus, name, instances, handler, context);
    pthread_mutex_unlock(&bus->lock);
    return status;
}

weir_status weir_withdraw(weir_bus *bus, const char *name) {
    WB_REQUIRE(bus);
    WB_REQUIRE(name);
    pthread_mutex_lock(&bus->lock);
    service *offered = find_by_name(bus, weir_text(name));
    weir_status status = offered != NULL ? WEIR_OK : wb_error(WEIR_INVALID, "this client does not serve \"%s\"", name);
    if (offered != NULL) {
        wb_list_remove(&offered->node);
        bus->worker.service_count--;
        announce(bus);
        WB_EACH (node, &offered->waiting) {
            decline(bus, WB_ITEM(node, job)->token);
        }
        free_jobs(&offered->waiting);
        wb_await_handlers(bus, offered->id);
        free(offered);
    }
    pthread_mutex_unlock(&bus->lock);
    return status;
}
