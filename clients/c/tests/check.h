/* A small test runner. The first failure ends the run. Usage: weir_tests WEIR_JAR [PART_OF_A_NAME] */
#ifndef CHECK_H
#define CHECK_H

#include <stdbool.h>
#include <stdint.h>
#include <sys/types.h>
#include <weir/bus.h>

/* How long to wait for what is expected to happen. Only a failing test waits it out. */
#define PATIENCE_MS 30000

#define DEFINE(name, is_role)                                                                                          \
    static void name(void);                                                                                            \
    __attribute__((constructor)) static void add_##name(void) {                                                        \
        check_add(#name, name, is_role);                                                                               \
    }                                                                                                                  \
    static void name(void)

#define TEST(name) DEFINE(name, false)

/* What a test runs in a process of its own, in order to freeze or kill it. */
#define ROLE(name) DEFINE(name, true)

#define CHECK(condition) ((condition) ? (void)0 : check_fail(__FILE__, __LINE__, "%s", #condition))
#define CHECK_EQUAL(actual, expected) check_equal(__FILE__, __LINE__, #actual, (int64_t)(actual), (int64_t)(expected))
#define CHECK_OK(call) CHECK_EQUAL(call, WEIR_OK)
#define CHECK_TEXT(actual, expected) check_text(__FILE__, __LINE__, actual, expected, true)
#define CHECK_CONTAINS(actual, part) check_text(__FILE__, __LINE__, actual, part, false)

/* Repeats the step until the condition holds. */
#define UNTIL(condition, step)                                                                                         \
    for (int64_t give_up_at = check_now() + PATIENCE_MS; !(condition); step)                                           \
    check_now() < give_up_at ? (void)0 : check_fail(__FILE__, __LINE__, "it never came true: %s", #condition)

#define AWAIT(condition) UNTIL(condition, check_yield())
#define DISPATCH_UNTIL(bus, condition) UNTIL(condition, weir_dispatch(bus, 5))

extern const char *check_jar;

void check_add(const char *name, void (*run)(void), bool is_role);
_Noreturn void check_fail(const char *file, int line, const char *format, ...) __attribute__((format(printf, 3, 4)));
void check_equal(const char *file, int line, const char *what, int64_t actual, int64_t expected);
void check_text(const char *file, int line, const char *actual, const char *expected, bool whole);
int64_t check_now(void);
void check_yield(void);

/* Children die with this process at the latest. */
pid_t start_process(const char *const *arguments);
pid_t start_role(const char *name);
void freeze(pid_t child);
void thaw(pid_t child);
void kill_process(pid_t child);
int await_exit(pid_t child);

#endif
