#include "fixture.h"

#include <poll.h>
#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LARGEST_BYTES = 1 << 20
};

TEST(frames_of_any_bytes_come_back_exact_aligned_and_terminated) {
    crew worker = start_worker((weir_options){0}, "echo", 1, echo, NULL);
    weir_bus *bus = connect_client();
    uint8_t all[256];
    for (size_t i = 0; i < sizeof all; i++) {
        all[i] = (uint8_t)i;
    }
    weir_frame frames[] = {{all, sizeof all}, {NULL, 0}, weir_text("end")};
    weir_outcome *outcome;
    CHECK_OK(weir_call(bus, &(weir_request){"echo", frames, 3, PATIENCE_MS, false}, &outcome));
    CHECK_OK(weir_close(bus));
    CHECK_EQUAL(outcome->count, 3);
    for (size_t i = 0; i < 3; i++) {
        const char *data = outcome->frames[i].data;
        CHECK_EQUAL(outcome->frames[i].size, frames[i].size);
        CHECK(frames[i].size == 0 || memcmp(data, frames[i].data, frames[i].size) == 0);
        CHECK_EQUAL(data[frames[i].size], 0);
        CHECK_EQUAL((uintptr_t)data % alignof(max_align_t), 0);
    }
    weir_outcome_free(outcome);
    stop_crew(&worker);
}

TEST(replies_in_any_order_find_their_requests) {
    weir_bus *bus = connect_client();
    held_jobs held = {0};
    result first = {0}, second = {0};
    CHECK_OK(weir_serve(bus, "held", 2, hold, &held));
    weir_frame body = weir_text("first");
    uint64_t id;
    CHECK_OK(weir_call_async(bus, &(weir_request){"held", &body, 1, PATIENCE_MS, false}, keep_result, &first, &id));
    call_later(bus, "held", "second", &second);
    DISPATCH_UNTIL(bus, held.count == 2);
    CHECK(held.jobs[0]->time_left_ms > 0 && held.jobs[0]->time_left_ms <= PATIENCE_MS);
    echo_held(bus, &held, 1);
    DISPATCH_UNTIL(bus, second.times == 1);
    CHECK_EQUAL(first.times, 0);
    echo_held(bus, &held, 0);
    DISPATCH_UNTIL(bus, first.times == 1);
    CHECK_TEXT(first.text, "first");
    CHECK_TEXT(second.text, "second");
    CHECK_EQUAL(first.id, id);
    CHECK_OK(weir_close(bus));
}

TEST(a_nack_tells_an_absent_service_from_a_slow_one) {
    weir_bus *bus = connect_client();
    CHECK_OK(weir_serve(bus, "never-dispatched", 1, echo, NULL));
    CHECK_EQUAL(call_within(bus, "absent", "", 100).reason, WEIR_NACK_NO_SERVICE);
    CHECK_EQUAL(call_within(bus, "never-dispatched", "", 100).reason, WEIR_NACK_TIMEOUT);
    CHECK_OK(weir_close(bus));
}

TEST(the_largest_request_passes_and_one_byte_more_gets_a_nack) {
    crew worker = start_worker((weir_options){0}, "echo", 1, echo, NULL);
    weir_bus *bus = connect_client();
    size_t fitting = LARGEST_BYTES - (2 + 24) - 9;
    char *text = calloc(fitting + 2, 1);
    CHECK_EQUAL(call(bus, "echo", memset(text, 'x', fitting)).reason, WEIR_REPLIED);
    result refused = call(bus, "echo", memset(text, 'x', fitting + 1));
    CHECK_EQUAL(refused.reason, WEIR_NACK_TOO_LARGE);
    CHECK_TEXT(refused.text, "the message takes 1048577 bytes; the bus's limit is 1048576");
    CHECK_EQUAL(state_of(bus).connections_lost, 0);
    free(text);
    CHECK_OK(weir_close(bus));
    stop_crew(&worker);
}

static void count_right_reply(weir_bus *bus, const weir_outcome *outcome, void *count) {
    CHECK_TEXT(outcome->text, "");
    CHECK_EQUAL(*(const uint64_t *)outcome->frames[0].data, outcome->id);
    ++*(size_t *)count;
}

TEST(a_hundred_thousand_requests_sent_before_any_is_read_all_get_their_replies) {
    enum {
        REQUESTS = 100000
    };
    crew worker = start_worker((weir_options){0}, "echo", 256, echo, NULL);
    weir_bus *bus = connect_client();
    size_t replies = 0;
    for (uint64_t number = 1; number <= REQUESTS; number++) {
        weir_frame body = {&number, sizeof number};
        CHECK_OK(weir_call_async(bus, &(weir_request){"echo", &body, 1, PATIENCE_MS, false}, count_right_reply,
                                 &replies, NULL));
    }
    CHECK_TEXT(call(bus, "echo", "last").text, "last");
    DISPATCH_UNTIL(bus, replies == REQUESTS);
    CHECK_OK(weir_close(bus));
    stop_crew(&worker);
}

TEST(a_reply_that_finds_no_room_becomes_a_nack) {
    crew worker = start_worker((weir_options){0}, "echo", 1, echo, NULL);
    weir_bus *bus = connect_with((weir_options){.queue_bytes = 1000});
    char large[1001] = {0};
    result first = {0}, second = {0};
    weir_outcome *outcome;
    weir_request barrier = {.service = "echo", .timeout_ms = PATIENCE_MS};
    call_later(bus, "echo", memset(large, 'x', 1000), &first);
    AWAIT(weir_call(bus, &barrier, &outcome) == WEIR_OK);
    weir_outcome_free(outcome);
    call_later(bus, "echo", "small", &second);
    CHECK_TEXT(call(bus, "echo", "a blocking call needs no room").text, "a blocking call needs no room");
    DISPATCH_UNTIL(bus, second.times == 1);
    CHECK_EQUAL(first.reason, WEIR_REPLIED);
    CHECK_EQUAL(second.reason, WEIR_NACK_OVERLOADED);
    CHECK_OK(weir_close(bus));
    stop_crew(&worker);
}

TEST(the_descriptor_is_readable_until_dispatch_finds_no_work) {
    weir_bus *bus = connect_client();
    struct pollfd work = {.fd = weir_fd(bus), .events = POLLIN};
    result ended = {0};
    CHECK_EQUAL(poll(&work, 1, 0), 0);
    call_later(bus, "mmi.service", "absent", &ended);
    CHECK_EQUAL(poll(&work, 1, PATIENCE_MS), 1);
    CHECK_EQUAL(ended.times, 0);
    CHECK_OK(weir_dispatch(bus, 0));
    CHECK_TEXT(ended.text, "404");
    CHECK_EQUAL(weir_dispatch(bus, 0), WEIR_TIMED_OUT);
    CHECK_EQUAL(poll(&work, 1, 0), 0);
    CHECK_OK(weir_close(bus));
}

static void *call_many(void *bus) {
    char text[64];
    for (int i = 0; i < 100; i++) {
        snprintf(text, sizeof text, "%p %d", (void *)text, i);
        CHECK_TEXT(call(bus, "echo", text).text, text);
        publish_text(bus, "busy", text);
    }
    return NULL;
}

TEST(many_threads_share_one_client) {
    crew worker = start_worker((weir_options){0}, "echo", 4, echo, NULL);
    pthread_t callers[4];
    for (size_t i = 0; i < 4; i++) {
        pthread_create(&callers[i], NULL, call_many, worker.bus);
    }
    for (size_t i = 0; i < 4; i++) {
        pthread_join(callers[i], NULL);
    }
    CHECK_OK(weir_sync(worker.bus, PATIENCE_MS));
    stop_crew(&worker);
}
