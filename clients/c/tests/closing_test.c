/* Opening, limits and closing, mostly with no bus at all. */
#include "fixture.h"
#include "settings.h"

static weir_bus *open_alone(weir_options options) {
    weir_bus *bus;
    options = on_nothing(options);
    CHECK_OK(weir_open(&options, &bus));
    return bus;
}

TEST(addresses_are_taken_as_people_write_them) {
    wb_settings settings;
    CHECK_OK(wb_settings_from(&(weir_options){.host = "::1", .publish = "car:7", .subscribe = "ipc://s"}, &settings));
    CHECK_TEXT(settings.broker, "tcp://[::1]:5555");
    CHECK_TEXT(settings.publish, "tcp://car:7");
    CHECK_TEXT(settings.subscribe, "ipc://s");
    CHECK_OK(wb_settings_from(&(weir_options){0}, &settings));
    CHECK_TEXT(settings.subscribe, "tcp://127.0.0.1:5557");
    CHECK(settings.linger_ms < 1000);
}

TEST(bad_options_are_refused_with_the_cause) {
    static const struct {
        weir_options options;
        const char *cause;
    } CASES[] = {
        {{.host = "car:5555"}, "\"car:5555\" is not a host"},
        {{.broker = "tcp://car"}, "\"tcp://car\" is not tcp://HOST:PORT"},
        {{.broker = "tcp://*:5555"}, "is not tcp://HOST:PORT"},
        {{.publish = "car:70000"}, "\"car:70000\""},
        {{.subscribe = "http://car:80"}, "\"http://car:80\""},
        {{.heartbeat_ms = 9}, "heartbeat_ms must be from 10"},
        {{.password = "secret"}, "given together"},
    };
    for (size_t i = 0; i < sizeof CASES / sizeof *CASES; i++) {
        wb_settings settings;
        CHECK_EQUAL(wb_settings_from(&CASES[i].options, &settings), WEIR_INVALID);
        CHECK_CONTAINS(weir_last_error(), CASES[i].cause);
    }
    weir_bus *bus;
    weir_options options = on_nothing((weir_options){.heartbeat_ms = 9});
    CHECK_EQUAL(weir_open(&options, &bus), WEIR_INVALID);
    CHECK(bus == NULL);
}

TEST(bad_arguments_are_refused_with_the_cause) {
    weir_bus *bus = open_alone((weir_options){0});
    weir_outcome *outcome;
    CHECK_EQUAL(weir_publish(bus, NULL, NULL, 0), WEIR_INVALID);
    CHECK_TEXT(weir_last_error(), "weir_publish: topic is NULL");
    CHECK_EQUAL(weir_publish(bus, "t", NULL, 1), WEIR_INVALID);
    CHECK_EQUAL(weir_publish(bus, "t", &(weir_frame){NULL, 1}, 1), WEIR_INVALID);
    CHECK_EQUAL(weir_publish(bus, "t", &(weir_frame){"", SIZE_MAX}, 1), WEIR_TOO_LARGE);
    CHECK_EQUAL(weir_publish(bus, "\xFFweir", NULL, 0), WEIR_INVALID);
    CHECK_EQUAL(weir_call(bus, &(weir_request){.service = "echo"}, &outcome), WEIR_INVALID);
    CHECK_CONTAINS(weir_last_error(), "timeout_ms");
    CHECK_EQUAL(weir_serve(bus, "mmi.echo", 1, echo, NULL), WEIR_INVALID);
    CHECK_EQUAL(weir_serve(bus, "echo", 0, echo, NULL), WEIR_INVALID);
    CHECK_EQUAL(weir_serve(bus, "echo", 65536, echo, NULL), WEIR_INVALID);
    CHECK_EQUAL(weir_withdraw(bus, "echo"), WEIR_INVALID);
    CHECK_OK(weir_serve(bus, "echo", 1, echo, NULL));
    CHECK_EQUAL(weir_serve(bus, "echo", 1, echo, NULL), WEIR_INVALID);
    CHECK_EQUAL(weir_unsubscribe(bus, "t"), WEIR_INVALID);
    CHECK_OK(weir_subscribe(bus, "t", transcribe, NULL));
    CHECK_EQUAL(weir_subscribe(bus, "t", transcribe, NULL), WEIR_INVALID);
    CHECK_OK(weir_close(bus));
}

TEST(with_no_broker_a_call_gets_a_nack_and_sync_names_the_address) {
    weir_bus *bus = open_alone((weir_options){0});
    CHECK_EQUAL(call_within(bus, "echo", "hi", 20).reason, WEIR_NACK_BROKER_LOST);
    CHECK_EQUAL(weir_sync(bus, 10), WEIR_TIMED_OUT);
    CHECK_CONTAINS(weir_last_error(), on_nothing((weir_options){0}).broker);
    weir_state state = state_of(bus);
    CHECK(!state.connected);
    CHECK_TEXT(state.problem, weir_last_error());
    CHECK_OK(weir_close(bus));
}

TEST(closing_with_unsent_data_and_no_broker_returns_and_ends_each_call) {
    weir_bus *bus = open_alone((weir_options){0});
    result ended = {0};
    call_later(bus, "echo", "hi", &ended);
    publish_text(bus, "speed", "12");
    CHECK_EQUAL(weir_close(bus), WEIR_TIMED_OUT);
    CHECK_TEXT(weir_last_error(), "publications left unsent: 1");
    CHECK_EQUAL(ended.times, 1);
    CHECK_EQUAL(ended.reason, WEIR_NACK_BROKER_LOST);
}

TEST(a_full_queue_refuses_at_once) {
    weir_bus *bus = open_alone((weir_options){.queue_bytes = 1, .linger_ms = 1});
    weir_request request = {.service = "echo", .timeout_ms = PATIENCE_MS};
    result ended = {0};
    CHECK_OK(weir_publish(bus, "t", NULL, 0));
    CHECK_EQUAL(weir_publish(bus, "t", NULL, 0), WEIR_FULL);
    CHECK_OK(weir_call_async(bus, &request, keep_result, &ended, NULL));
    CHECK_EQUAL(weir_call_async(bus, &request, keep_result, &ended, NULL), WEIR_FULL);
    CHECK_CONTAINS(weir_last_error(), "queue_bytes");
    weir_close(bus);
    CHECK_EQUAL(ended.times, 1);
}

TEST(a_call_counts_towards_the_limit_until_its_outcome_is_handed_over) {
    weir_bus *bus = open_alone((weir_options){.max_calls = 1});
    weir_request request = {.service = "echo", .timeout_ms = 1};
    result ended = {0};
    CHECK_OK(weir_call_async(bus, &request, keep_result, &ended, NULL));
    CHECK_EQUAL(weir_call_async(bus, &request, keep_result, &ended, NULL), WEIR_FULL);
    CHECK_CONTAINS(weir_last_error(), "max_calls");
    DISPATCH_UNTIL(bus, ended.times == 1);
    CHECK_OK(weir_call_async(bus, &request, keep_result, &ended, NULL));
    CHECK_OK(weir_close(bus));
}

static void *call_held(void *bus) {
    CHECK_EQUAL(call(bus, "held", "").reason, WEIR_NACK_BROKER_LOST);
    return NULL;
}

TEST(shutting_down_releases_a_blocked_caller_and_closing_frees_unanswered_jobs) {
    weir_bus *bus = connect_client();
    held_jobs held = {0};
    CHECK_OK(weir_serve(bus, "held", 2, hold, &held));
    pthread_t callers[2];
    pthread_create(&callers[0], NULL, call_held, bus);
    pthread_create(&callers[1], NULL, call_held, bus);
    DISPATCH_UNTIL(bus, held.count == 2);
    CHECK_OK(weir_shutdown(bus));
    pthread_join(callers[0], NULL);
    pthread_join(callers[1], NULL);
    CHECK_EQUAL(weir_reply(bus, held.jobs[0], NULL, 0), WEIR_CLOSED);
    CHECK_EQUAL(weir_publish(bus, "t", NULL, 0), WEIR_CLOSED);
    CHECK_EQUAL(weir_sync(bus, PATIENCE_MS), WEIR_CLOSED);
    CHECK_EQUAL(weir_dispatch(bus, -1), WEIR_CLOSED);
    CHECK_OK(weir_close(bus));
}
