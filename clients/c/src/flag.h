/* A boolean that poll can wait for. It costs a system call only when it changes. */
#ifndef WB_FLAG_H
#define WB_FLAG_H

#include <stdbool.h>
#include <sys/eventfd.h>

typedef struct wb_flag {
    int fd;
    bool raised;
} wb_flag;

static inline bool wb_flag_open(wb_flag *flag) {
    flag->fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return flag->fd >= 0;
}

static inline void wb_flag_raise(wb_flag *flag) {
    if (!flag->raised) {
        flag->raised = true;
        eventfd_write(flag->fd, 1);
    }
}

static inline void wb_flag_lower(wb_flag *flag) {
    if (flag->raised) {
        eventfd_t count;
        flag->raised = false;
        eventfd_read(flag->fd, &count);
    }
}

#endif
