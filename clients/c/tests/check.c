#include "check.h"

#include "clock.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    MAX_TESTS = 128,
    HUNG_SECONDS = 60
};

static struct {
    const char *name;
    void (*run)(void);
    bool is_role;
} tests[MAX_TESTS];
static size_t test_count;

const char *check_jar;

void check_add(const char *name, void (*run)(void), bool is_role) {
    CHECK(test_count < MAX_TESTS);
    tests[test_count].name = name;
    tests[test_count].run = run;
    tests[test_count++].is_role = is_role;
}

void check_fail(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "FAILED at %s:%d: ", file, line);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nlast error: %s\n", weir_last_error());
    va_end(arguments);
    _exit(1);
}

void check_equal(const char *file, int line, const char *what, int64_t actual, int64_t expected) {
    if (actual != expected) {
        check_fail(file, line, "%s is %" PRId64 ", not %" PRId64, what, actual, expected);
    }
}

void check_text(const char *file, int line, const char *actual, const char *expected, bool whole) {
    if (whole ? strcmp(actual, expected) != 0 : strstr(actual, expected) == NULL) {
        check_fail(file, line, "\"%s\" %s \"%s\"", actual, whole ? "is not" : "lacks", expected);
    }
}

int64_t check_now(void) {
    return wb_now();
}

void check_yield(void) {
    nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
}

pid_t start_process(const char *const *arguments) {
    /* execvp leaves its arguments alone, but its type is older than const. */
    union {
        const char *const *given;
        char *const *wanted;
    } argv = {arguments};
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        dup2(open("/dev/null", O_WRONLY), STDOUT_FILENO);
        execvp(arguments[0], argv.wanted);
        _exit(127);
    }
    return child;
}

pid_t start_role(const char *name) {
    return start_process((const char *[]){"/proc/self/exe", "--role", name, NULL});
}

void freeze(pid_t child) {
    CHECK_EQUAL(kill(child, SIGSTOP), 0);
    CHECK_EQUAL(waitpid(child, NULL, WUNTRACED), child);
}

void thaw(pid_t child) {
    CHECK_EQUAL(kill(child, SIGCONT), 0);
}

void kill_process(pid_t child) {
    CHECK_EQUAL(kill(child, SIGKILL), 0);
    await_exit(child);
}

int await_exit(pid_t child) {
    int status;
    CHECK_EQUAL(waitpid(child, &status, 0), child);
    return status;
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 3) {
        fprintf(stderr, "usage: %s WEIR_JAR [PART_OF_A_NAME]\n", argv[0]);
        return 2;
    }
    check_jar = argv[1];
    bool is_role = strcmp(argv[1], "--role") == 0;
    int passed = 0;
    for (size_t i = 0; i < test_count; i++) {
        if (tests[i].is_role == is_role && (argc == 2 || strstr(tests[i].name, argv[2]) != NULL)) {
            puts(tests[i].name);
            fflush(stdout);
            alarm(HUNG_SECONDS);
            tests[i].run();
            passed++;
        }
    }
    printf("%d tests passed\n", passed);
    return passed > 0 ? 0 : 1;
}
