/* A real bus in a process of its own, which the first test that needs it starts, and what most tests do with it. */
#ifndef FIXTURE_H
#define FIXTURE_H

#include "check.h"

#include <pthread.h>

/* The bus's own interval, which is no client's. */
#define BUS_HEARTBEAT_MS 400

/* Returns the options with the addresses of the bus, which is running once it returns. */
weir_options on_bus(weir_options options);

/* Returns the options with addresses that this process holds, and where nothing listens. */
weir_options on_nothing(weir_options options);

/* Opens a client of the bus, and waits until it is connected. */
weir_bus *connect_with(weir_options options);
weir_bus *connect_client(void);

pid_t bus_process(void);
void kill_bus(void);

/* Starts the bus again, on the same addresses, with more arguments, of which the last is NULL. */
void start_bus_with(const char *const *more);
void start_bus(void);

/* An outcome, copied. */
typedef struct result {
    int times; /* that the handler was called */
    uint64_t id;
    int reason;
    char text[1024]; /* of the reply or the NACK */
} result;

void keep_result(weir_bus *bus, const weir_outcome *outcome, void *kept);
result call_within(weir_bus *bus, const char *service, const char *text, uint32_t timeout_ms);
result call(weir_bus *bus, const char *service, const char *text);
void call_later(weir_bus *bus, const char *service, const char *text, result *kept);

/* Lets that much of the broker's time pass, by waiting for a service that does not exist. */
void pass_time(weir_bus *bus, uint32_t ms);

bool is_offered(weir_bus *bus, const char *service);
weir_state state_of(weir_bus *bus);
void publish_text(weir_bus *bus, const char *topic, const char *text);

void echo(weir_bus *bus, weir_job *job, void *unused);

/* Jobs that their handler has left unanswered. */
typedef struct held_jobs {
    size_t count;
    weir_job *jobs[8];
} held_jobs;

void hold(weir_bus *bus, weir_job *job, void *held);
void echo_held(weir_bus *bus, const held_jobs *held, size_t index);

/* Each publication as "topic=body;". */
typedef struct transcript {
    char text[256];
} transcript;

void transcribe(weir_bus *bus, const weir_publication *publication, void *kept);

/* A client with threads that dispatch for it. */
typedef struct crew {
    weir_bus *bus;
    size_t size;
    pthread_t threads[4];
} crew;

crew start_crew(weir_bus *bus, size_t size);
crew start_worker(weir_options options, const char *service, unsigned instances, weir_job_handler *handler,
                  void *context);

/* Closes the client too. */
void stop_crew(crew *running);

#endif
