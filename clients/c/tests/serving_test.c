#include "fixture.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

static void fail_in_latin1(weir_bus *bus, weir_job *job, void *unused) {
    CHECK_OK(weir_fail(bus, job, "caf\xE9 is closed"));
}

TEST(a_failure_reaches_the_caller_even_if_its_text_is_not_utf8) {
    crew worker = start_worker((weir_options){0}, "cafe", 1, fail_in_latin1, NULL);
    result failed = call(worker.bus, "cafe", "");
    CHECK_EQUAL(failed.reason, WEIR_NACK_FAILED);
    CHECK_TEXT(failed.text, "caf? is closed");
    stop_crew(&worker);
}

static void reply_too_much(weir_bus *bus, weir_job *job, void *unused) {
    static const char MUCH[1 << 20];
    CHECK_EQUAL(weir_reply(bus, job, &(weir_frame){MUCH, sizeof MUCH}, 1), WEIR_TOO_LARGE);
}

TEST(a_reply_that_is_too_large_becomes_a_nack) {
    crew worker = start_worker((weir_options){0}, "much", 1, reply_too_much, NULL);
    result failed = call(worker.bus, "much", "");
    CHECK_EQUAL(failed.reason, WEIR_NACK_FAILED);
    CHECK_CONTAINS(failed.text, "the bus's limit is 1048576");
    stop_crew(&worker);
}

static void meet(weir_bus *bus, weir_job *job, void *barrier) {
    pthread_barrier_wait(barrier);
    echo(bus, job, NULL);
}

TEST(instances_run_at_once_on_the_dispatching_threads) {
    pthread_barrier_t all_four;
    pthread_barrier_init(&all_four, NULL, 4);
    crew worker = start_worker((weir_options){0}, "meet", 4, meet, &all_four);
    weir_bus *bus = connect_client();
    result ended = {0};
    for (int i = 0; i < 4; i++) {
        call_later(bus, "meet", "met", &ended);
    }
    DISPATCH_UNTIL(bus, ended.times == 4);
    CHECK_TEXT(ended.text, "met");
    CHECK_OK(weir_close(bus));
    stop_crew(&worker);
    pthread_barrier_destroy(&all_four);
}

enum {
    QUICK_HEARTBEAT_MS = 100
};

static void outlast_ten_expiries(weir_bus *bus, weir_job *job, void *runs) {
    ++*(atomic_int *)runs;
    /* On another client, since the worker's own requests would be signs of life. */
    weir_bus *other = connect_client();
    pass_time(other, 10 * 3 * QUICK_HEARTBEAT_MS);
    CHECK_OK(weir_close(other));
    echo(bus, job, NULL);
}

TEST(a_job_ten_times_as_long_as_the_expiry_runs_once_and_is_answered) {
    atomic_int runs = 0;
    crew worker =
        start_worker((weir_options){.heartbeat_ms = QUICK_HEARTBEAT_MS}, "long", 1, outlast_ten_expiries, &runs);
    weir_bus *bus = connect_client();
    weir_outcome *outcome;
    CHECK_OK(weir_call(bus, &(weir_request){.service = "long", .timeout_ms = PATIENCE_MS, .resend = true}, &outcome));
    CHECK_EQUAL(outcome->reason, WEIR_REPLIED);
    CHECK_EQUAL(runs, 1);
    weir_outcome_free(outcome);
    CHECK_OK(weir_close(bus));
    stop_crew(&worker);
}

TEST(workers_quicker_and_slower_than_the_broker_stay_connected) {
    crew quick = start_worker((weir_options){.heartbeat_ms = QUICK_HEARTBEAT_MS}, "quick", 1, echo, NULL);
    crew slow = start_worker((weir_options){.heartbeat_ms = 3600000}, "slow", 1, echo, NULL);
    weir_bus *bus = connect_client();
    pass_time(bus, 4 * BUS_HEARTBEAT_MS);
    CHECK(is_offered(bus, "quick") && is_offered(bus, "slow"));
    CHECK_EQUAL(state_of(quick.bus).connections_lost + state_of(slow.bus).connections_lost, 0);
    CHECK_OK(weir_close(bus));
    stop_crew(&quick);
    stop_crew(&slow);
}

TEST(a_withdrawn_service_answers_its_job_in_hand_and_leaves_the_next_to_another_worker) {
    weir_bus *bus = connect_client();
    held_jobs held = {0};
    result started = {0}, waiting = {0};
    CHECK_OK(weir_serve(bus, "leaving", 2, hold, &held));
    call_later(bus, "leaving", "started", &started);
    DISPATCH_UNTIL(bus, held.count == 1);
    call_later(bus, "leaving", "waiting", &waiting);
    CHECK(is_offered(bus, "leaving"));
    CHECK_OK(weir_withdraw(bus, "leaving"));
    CHECK(!is_offered(bus, "leaving"));
    echo_held(bus, &held, 0);
    crew heir = start_worker((weir_options){0}, "leaving", 1, echo, NULL);
    DISPATCH_UNTIL(bus, started.times == 1 && waiting.times == 1);
    CHECK_TEXT(started.text, "started");
    CHECK_TEXT(waiting.text, "waiting");
    CHECK_OK(weir_close(bus));
    stop_crew(&heir);
}

typedef struct lingering {
    atomic_bool has_started;
    bool has_finished;
} lingering;

static void finish_once_withdrawn(weir_bus *bus, weir_job *job, void *context) {
    lingering *handler = context;
    handler->has_started = true;
    AWAIT(!is_offered(bus, "lingering"));
    echo(bus, job, NULL);
    handler->has_finished = true;
}

TEST(withdrawing_waits_for_a_running_handler_whose_answer_survives_the_close) {
    lingering handler = {0};
    crew worker =
        start_worker((weir_options){.linger_ms = PATIENCE_MS}, "lingering", 1, finish_once_withdrawn, &handler);
    weir_bus *bus = connect_client();
    result ended = {0};
    call_later(bus, "lingering", "done", &ended);
    AWAIT(handler.has_started);
    CHECK_OK(weir_withdraw(worker.bus, "lingering"));
    CHECK(handler.has_finished);
    stop_crew(&worker);
    DISPATCH_UNTIL(bus, ended.times == 1);
    CHECK_TEXT(ended.text, "done");
    CHECK_OK(weir_close(bus));
}

TEST(a_job_whose_time_ran_out_while_it_waited_is_not_run) {
    weir_bus *bus = connect_client();
    held_jobs held = {0};
    result ended = {0};
    CHECK_OK(weir_serve(bus, "late", 1, hold, &held));
    CHECK_EQUAL(call_within(bus, "late", "stale", 50).reason, WEIR_NACK_TIMEOUT);
    pass_time(bus, 200);
    call_later(bus, "late", "fresh", &ended);
    DISPATCH_UNTIL(bus, held.count == 1);
    CHECK_TEXT(held.jobs[0]->frames[0].data, "fresh");
    CHECK_OK(weir_close(bus));
}

TEST(a_client_offers_256_services_with_the_longest_names_and_no_more) {
    weir_bus *bus = connect_client();
    char name[256];
    for (int i = 0; i < 256; i++) {
        snprintf(name, sizeof name, "%0255d", i);
        CHECK_OK(weir_serve(bus, name, 65535, echo, NULL));
    }
    CHECK_EQUAL(weir_serve(bus, "one more", 1, echo, NULL), WEIR_FULL);
    CHECK(is_offered(bus, name));
    CHECK_OK(weir_close(bus));
}
