/* Workers and brokers that die or freeze. */
#include "fixture.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void never_answer(weir_bus *bus, weir_job *job, void *unused) {
    CHECK_OK(weir_serve(bus, job->frames[0].data, 1, echo, NULL));
}

/* Shows that it has a job by offering the service that the job names. */
ROLE(doomed_worker) {
    start_worker((weir_options){0}, "doomed", 2, never_answer, NULL);
    pause();
}

TEST(a_killed_worker_costs_a_prompt_nack_or_a_resend_if_asked) {
    weir_bus *bus = connect_client();
    pid_t doomed = start_role("doomed_worker");
    AWAIT(is_offered(bus, "doomed"));
    result plain = {0}, resent = {0};
    weir_frame body = weir_text("has-resent");
    call_later(bus, "doomed", "has-plain", &plain);
    CHECK_OK(weir_call_async(bus, &(weir_request){"doomed", &body, 1, PATIENCE_MS, true}, keep_result, &resent, NULL));
    AWAIT(is_offered(bus, "has-plain") && is_offered(bus, "has-resent"));
    crew heir = start_worker((weir_options){0}, "doomed", 1, echo, NULL);
    kill_process(doomed);
    DISPATCH_UNTIL(bus, plain.times > 0 && resent.times > 0);
    CHECK_OK(weir_close(bus));
    CHECK_EQUAL(plain.reason, WEIR_NACK_WORKER_LOST);
    CHECK_TEXT(resent.text, "has-resent");
    CHECK_EQUAL(plain.times + resent.times, 2);
    stop_crew(&heir);
}

ROLE(sleepy_worker) {
    start_worker((weir_options){.heartbeat_ms = 100}, "sleepy", 1, echo, NULL);
    pause();
}

TEST(a_frozen_worker_expires_and_registers_again_when_it_thaws) {
    weir_bus *bus = connect_client();
    pid_t sleepy = start_role("sleepy_worker");
    AWAIT(is_offered(bus, "sleepy"));
    freeze(sleepy);
    AWAIT(!is_offered(bus, "sleepy"));
    thaw(sleepy);
    CHECK_TEXT(call(bus, "sleepy", "awake").text, "awake");
    kill_process(sleepy);
    CHECK_OK(weir_close(bus));
}

TEST(a_frozen_broker_costs_a_nack_at_the_time_out_or_after_three_silent_intervals) {
    weir_bus *patient = connect_with((weir_options){.heartbeat_ms = 3600000});
    weir_bus *watchful = connect_with((weir_options){.heartbeat_ms = 200});
    result ended = {0};
    call_later(watchful, "absent", "", &ended);
    CHECK(!is_offered(watchful, "absent"));
    freeze(bus_process());
    CHECK_EQUAL(call_within(patient, "absent", "", 50).reason, WEIR_NACK_BROKER_LOST);
    DISPATCH_UNTIL(watchful, ended.times == 1);
    CHECK_EQUAL(ended.reason, WEIR_NACK_BROKER_LOST);
    CHECK_TEXT(ended.text, "the bus has fallen silent");
    thaw(bus_process());
    CHECK(!is_offered(watchful, "absent"));
    CHECK_OK(weir_close(patient));
    CHECK_OK(weir_close(watchful));
}

TEST(after_a_restart_services_and_subscriptions_are_back_and_each_call_has_ended_once) {
    /* With so slow a heartbeat, only the closed connection can tell of the restart. */
    weir_bus *bus = connect_with((weir_options){.heartbeat_ms = 3600000});
    held_jobs held = {0};
    transcript heard = {""};
    result before = {0}, during = {0};
    CHECK_OK(weir_serve(bus, "held", 1, hold, &held));
    CHECK_OK(weir_subscribe(bus, "news", transcribe, &heard));
    CHECK_OK(weir_sync(bus, PATIENCE_MS));
    publish_text(bus, "news", "before");
    call_later(bus, "held", "before", &before);
    DISPATCH_UNTIL(bus, held.count == 1 && heard.text[0] != '\0');

    kill_bus();
    DISPATCH_UNTIL(bus, before.times == 1 && state_of(bus).connections_lost == 3);
    CHECK_EQUAL(before.reason, WEIR_NACK_BROKER_LOST);
    call_later(bus, "held", "during", &during);
    start_bus();
    CHECK_OK(weir_sync(bus, PATIENCE_MS));

    /* The new broker knows nothing of the job in hand and sends another, which must wait for the one instance. */
    publish_text(bus, "news", "after");
    CHECK(is_offered(bus, "held"));
    DISPATCH_UNTIL(bus, strcmp(heard.text, "news=before;news=after;") == 0);
    CHECK_EQUAL(weir_dispatch(bus, 0), WEIR_TIMED_OUT);
    CHECK_EQUAL(held.count, 1);
    echo_held(bus, &held, 0);
    DISPATCH_UNTIL(bus, held.count == 2);
    echo_held(bus, &held, 1);
    DISPATCH_UNTIL(bus, during.times == 1);
    CHECK_OK(weir_close(bus));
    CHECK_TEXT(during.text, "during");
    CHECK_EQUAL(before.times + during.times, 2);
}

static void check_publishing_and_calling(weir_options options) {
    weir_bus *bus;
    transcript heard = {""};
    CHECK_OK(weir_open(&options, &bus));
    CHECK_OK(weir_subscribe(bus, "door", transcribe, &heard));
    CHECK_OK(weir_sync(bus, PATIENCE_MS));
    publish_text(bus, "door", "open");
    DISPATCH_UNTIL(bus, strcmp(heard.text, "door=open;") == 0);
    CHECK(!is_offered(bus, "absent"));
    CHECK_OK(weir_close(bus));
}

static void check_refused(weir_options options, const char *cause) {
    weir_bus *bus;
    CHECK_OK(weir_open(&options, &bus));
    AWAIT(weir_sync(bus, 10) == WEIR_TIMED_OUT && strstr(weir_last_error(), cause) != NULL);
    CHECK_OK(weir_close(bus));
}

TEST(a_guarded_bus_takes_the_right_password_or_ipc_and_a_refusal_is_named) {
    static const char *const SOCKETS[] = {"broker", "publish", "subscribe"};
    char folder[] = "/tmp/weir-c-XXXXXX";
    char ipc[3][64];
    CHECK(mkdtemp(folder) != NULL);
    for (size_t i = 0; i < 3; i++) {
        snprintf(ipc[i], sizeof ipc[i], "ipc://%s/%s", folder, SOCKETS[i]);
    }
    weir_options right = on_bus((weir_options){.username = "weir", .password = "sesame"});
    kill_bus();
    start_bus_with((const char *[]){"--bus-password", "sesame", "--bus-ipc", folder, NULL});

    check_publishing_and_calling(right);
    check_publishing_and_calling((weir_options){.broker = ipc[0], .publish = ipc[1], .subscribe = ipc[2]});
    /* libzmq 4.3.4 does not recognise PLAIN's refusal, and reports only that the handshake failed. */
    check_refused(on_bus((weir_options){.username = "weir", .password = "barley"}), "the credentials");
    check_refused(on_bus((weir_options){0}), "check the port and the credentials");

    kill_bus();
    for (size_t i = 0; i < 3; i++) {
        unlink(ipc[i] + strlen("ipc://"));
    }
    rmdir(folder);
    start_bus();
}
