#include "fixture.h"

#include <stdatomic.h>
#include <stdlib.h>

enum {
    /* Well over what the bus and the kernel hold for one subscriber. */
    FLOOD_MESSAGES = 4000,
    FLOOD_MESSAGE_BYTES = 10000,
    FLOOD_WINDOW = 200
};

static weir_bus *subscriber_of(weir_options options, const char *prefix, weir_publication_handler *handler,
                               void *context) {
    weir_bus *bus = connect_with(options);
    CHECK_OK(weir_subscribe(bus, prefix, handler, context));
    CHECK_OK(weir_sync(bus, PATIENCE_MS));
    return bus;
}

static void count(weir_bus *bus, const weir_publication *publication, void *counter) {
    ++*(uint64_t *)counter;
}

static void count_in_order(weir_bus *bus, const weir_publication *publication, void *counter) {
    CHECK_EQUAL(*(const uint64_t *)publication->frames[0].data, *(atomic_ullong *)counter);
    ++*(atomic_ullong *)counter;
}

TEST(a_publisher_that_opens_publishes_once_and_closes_is_heard) {
    uint64_t heard = 0;
    weir_bus *subscriber = subscriber_of((weir_options){0}, "once", count, &heard);
    weir_options options = on_bus((weir_options){.linger_ms = PATIENCE_MS});
    for (int i = 0; i < 30; i++) {
        weir_bus *publisher;
        CHECK_OK(weir_open(&options, &publisher));
        publish_text(publisher, "once", "");
        CHECK_OK(weir_close(publisher));
    }
    DISPATCH_UNTIL(subscriber, heard == 30);
    CHECK_OK(weir_close(subscriber));
}

TEST(each_subscription_gets_the_topics_under_its_prefix_until_it_ends) {
    transcript all = {""}, wheels = {""};
    weir_bus *bus = subscriber_of((weir_options){.heartbeat_ms = 1000}, "", transcribe, &all);
    CHECK_OK(weir_subscribe(bus, "wheel/", transcribe, &wheels));
    CHECK_OK(weir_sync(bus, PATIENCE_MS));
    publish_text(bus, "wheel/1", "a");
    CHECK_OK(weir_publish(bus, "wheel", NULL, 0));
    DISPATCH_UNTIL(bus, strstr(all.text, "wheel=") != NULL);
    CHECK_OK(weir_unsubscribe(bus, "wheel/"));
    publish_text(bus, "wheel/2", "b");
    publish_text(bus, "end", "c");
    DISPATCH_UNTIL(bus, strstr(all.text, "end") != NULL);
    CHECK_TEXT(all.text, "wheel/1=a;wheel=;wheel/2=b;end=c;");
    CHECK_TEXT(wheels.text, "wheel/1=a;");
    CHECK_OK(weir_close(bus));
}

static void hear_once(weir_bus *bus, const weir_publication *publication, void *kept) {
    transcribe(bus, publication, kept);
    CHECK_OK(weir_unsubscribe(bus, "n"));
}

TEST(a_handler_may_end_its_own_subscription) {
    transcript first = {""};
    uint64_t ends = 0;
    weir_bus *bus = subscriber_of((weir_options){0}, "n", hear_once, &first);
    CHECK_OK(weir_subscribe(bus, "end", count, &ends));
    CHECK_OK(weir_sync(bus, PATIENCE_MS));
    publish_text(bus, "n", "1");
    publish_text(bus, "n", "2");
    publish_text(bus, "end", "");
    DISPATCH_UNTIL(bus, ends == 1);
    CHECK_TEXT(first.text, "n=1;");
    CHECK_OK(weir_close(bus));
}

TEST(publications_stay_in_order_when_four_threads_dispatch) {
    atomic_ullong heard = 0;
    crew subscriber = start_crew(subscriber_of((weir_options){0}, "n", count_in_order, &heard), 4);
    for (uint64_t number = 0; number < 10000; number++) {
        CHECK_OK(weir_publish(subscriber.bus, "n", &(weir_frame){&number, sizeof number}, 1));
    }
    AWAIT(heard == 10000);
    stop_crew(&subscriber);
}

TEST(a_publication_that_is_too_large_costs_no_other) {
    static const char MUCH[1 << 20];
    transcript heard = {""};
    weir_bus *subscriber = subscriber_of((weir_options){0}, "size", transcribe, &heard);
    weir_options options = on_bus((weir_options){0});
    weir_bus *bus;
    freeze(bus_process());
    CHECK_OK(weir_open(&options, &bus));
    CHECK_OK(weir_publish(bus, "size", &(weir_frame){MUCH, sizeof MUCH}, 1));
    publish_text(bus, "size", "small");
    thaw(bus_process());
    DISPATCH_UNTIL(subscriber, heard.text[0] != '\0');
    CHECK_TEXT(heard.text, "size=small;");
    CHECK_EQUAL(state_of(bus).publications_refused, 1);
    CHECK_EQUAL(weir_publish(bus, "size", &(weir_frame){MUCH, sizeof MUCH}, 1), WEIR_TOO_LARGE);
    CHECK_OK(weir_close(bus));
    CHECK_OK(weir_close(subscriber));
}

/* Publishes no faster than a healthy subscriber reads, which must get it all. */
static void flood(void) {
    static uint64_t body[FLOOD_MESSAGE_BYTES / sizeof(uint64_t)];
    atomic_ullong heard = 0;
    weir_bus *bus = subscriber_of((weir_options){0}, "flood", count_in_order, &heard);
    for (body[0] = 0; body[0] < FLOOD_MESSAGES; body[0]++) {
        CHECK_OK(weir_publish(bus, "flood", &(weir_frame){body, sizeof body}, 1));
        DISPATCH_UNTIL(bus, body[0] < heard + FLOOD_WINDOW);
    }
    DISPATCH_UNTIL(bus, heard == FLOOD_MESSAGES);
    CHECK_EQUAL(state_of(bus).publications_missed, 0);
    CHECK_OK(weir_close(bus));
}

static void account_for_flood(weir_bus *bus, const uint64_t *heard) {
    DISPATCH_UNTIL(bus, *heard + state_of(bus).publications_missed == FLOOD_MESSAGES);
    CHECK(*heard > 0 && *heard < FLOOD_MESSAGES);
    CHECK_EQUAL(state_of(bus).connections_lost, 0);
    CHECK_OK(weir_close(bus));
}

TEST(a_subscriber_that_stops_dispatching_stays_connected_and_counts_what_it_missed) {
    uint64_t heard = 0;
    weir_bus *stalled =
        subscriber_of((weir_options){.heartbeat_ms = 300, .queue_bytes = 1 << 20}, "flood", count, &heard);
    flood();
    pass_time(stalled, 4 * 300);
    account_for_flood(stalled, &heard);
}

ROLE(flooded_subscriber) {
    uint64_t heard = 0;
    weir_bus *bus = subscriber_of((weir_options){0}, "flood", count, &heard);
    CHECK_OK(weir_serve(bus, "subscribed", 1, echo, NULL));
    account_for_flood(bus, &heard);
}

TEST(a_frozen_subscriber_does_not_abort_and_learns_what_the_bus_dropped) {
    weir_bus *bus = connect_client();
    pid_t subscriber = start_role("flooded_subscriber");
    AWAIT(is_offered(bus, "subscribed"));
    freeze(subscriber);
    flood();
    thaw(subscriber);
    CHECK_EQUAL(await_exit(subscriber), 0);
    CHECK_OK(weir_close(bus));
}
