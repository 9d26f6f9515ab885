/* Serves "upper" on four threads, and publishes each result under "shouted". Ctrl-C stops it. */
#define _POSIX_C_SOURCE 200809L

#include <weir/bus.h>

#include <ctype.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

enum {
    THREADS = 4
};

static void upper(weir_bus *bus, weir_job *job, void *context) {
    (void)context;
    const unsigned char *text = job->frames[0].data;
    char shouted[100];
    weir_frame result = {shouted, job->frames[0].size};
    if (result.size > sizeof shouted) {
        weir_fail(bus, job, "too long to shout");
        return;
    }
    for (size_t i = 0; i < result.size; i++) {
        shouted[i] = (char)toupper(text[i]);
    }
    weir_publish(bus, "shouted", &result, 1);
    weir_reply(bus, job, &result, 1);
}

static void *dispatch(void *bus) {
    while (weir_dispatch(bus, -1) != WEIR_CLOSED) {
    }
    return NULL;
}

int main(int argc, char **argv) {
    if (argc != 1 && argc != 4) {
        fprintf(stderr, "usage: %s [BROKER PUBLISH SUBSCRIBE]\n", argv[0]);
        return 2;
    }
    weir_options options = {0};
    if (argc == 4) {
        options = (weir_options){.broker = argv[1], .publish = argv[2], .subscribe = argv[3]};
    }
    weir_bus *bus;
    if (weir_open(&options, &bus) != WEIR_OK || weir_serve(bus, "upper", THREADS, upper, NULL) != WEIR_OK) {
        fprintf(stderr, "%s\n", weir_last_error());
        weir_close(bus);
        return 1;
    }

    sigset_t stop;
    sigemptyset(&stop);
    sigaddset(&stop, SIGINT);
    sigaddset(&stop, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop, NULL);
    pthread_t threads[THREADS];
    int started = 0;
    while (started < THREADS && pthread_create(&threads[started], NULL, dispatch, bus) == 0) {
        started++;
    }
    int signal_number;
    sigwait(&stop, &signal_number);

    /* Jobs in hand are finished and those on their way handed back. Shutting down then ends the threads' loops. */
    weir_withdraw(bus, "upper");
    weir_sync(bus, 1000);
    weir_shutdown(bus);
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
    return weir_close(bus) == WEIR_OK ? 0 : 1;
}
