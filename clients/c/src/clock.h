/* Times are milliseconds on the monotonic clock. */
#ifndef WB_CLOCK_H
#define WB_CLOCK_H

#include <stdint.h>
#include <time.h>

#define WB_NEVER INT64_MAX

static inline int64_t wb_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static inline int64_t wb_min(int64_t a, int64_t b) {
    return a < b ? a : b;
}

static inline int64_t wb_max(int64_t a, int64_t b) {
    return a > b ? a : b;
}

#endif
