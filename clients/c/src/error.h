#ifndef WB_ERROR_H
#define WB_ERROR_H

#include <weir/bus.h>

/* Sets this thread's error text, and returns the status. */
weir_status wb_error(weir_status status, const char *format, ...) __attribute__((format(printf, 2, 3)));

weir_status wb_no_memory(void);
weir_status wb_closed(void);

#define WB_REQUIRE(argument)                                                                                           \
    do {                                                                                                               \
        if ((argument) == NULL) {                                                                                      \
            wb_error(WEIR_INVALID, "%s: %s is NULL", __func__, #argument);                                             \
            return WEIR_INVALID;                                                                                       \
        }                                                                                                              \
    } while (0)

#endif
