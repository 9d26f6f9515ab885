/*
 * What the load generators share. Each prints "start" when its lead-in is over, and then one line of name=value
 * figures, so that its driver can read the server's CPU time at both moments.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define BODY_BYTES 100

#define REQUIRE(condition)                                                                                             \
    do {                                                                                                               \
        if (!(condition)) {                                                                                            \
            fprintf(stderr, "%s:%d: not %s (errno %d)\n", __FILE__, __LINE__, #condition, errno);                      \
            _exit(1);                                                                                                  \
        }                                                                                                              \
    } while (0)

static inline int64_t now_ns(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}

static inline void spawn(void *(*run)(void *), void *argument) {
    pthread_t thread;
    REQUIRE(pthread_create(&thread, NULL, run, argument) == 0);
}

static inline void announce_start(void) {
    puts("start");
    fflush(stdout);
}

/* Adds one to a count that only this thread writes, without a locked instruction. */
static inline void count(atomic_long *counter) {
    atomic_store_explicit(counter, atomic_load_explicit(counter, memory_order_relaxed) + 1, memory_order_relaxed);
}

/* Reports how far two counts rise after the lead-in, and ends the process. */
static inline void measure(const char *lead_in, const char *seconds, atomic_long *done, atomic_long *lost) {
    sleep(atoi(lead_in));
    long done_before = *done, lost_before = *lost;
    int64_t start = now_ns();
    announce_start();
    sleep(atoi(seconds));
    printf("done=%ld lost=%ld seconds=%f leadIn=%ld\n", *done - done_before, *lost - lost_before,
           (now_ns() - start) / 1e9, done_before);
    fflush(stdout);
    _exit(0);
}
