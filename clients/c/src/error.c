#include "error.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local char last_error[640];

const char *weir_last_error(void) {
    return last_error;
}

weir_status wb_error(weir_status status, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(last_error, sizeof last_error, format, arguments);
    va_end(arguments);
    return status;
}

weir_status wb_no_memory(void) {
    return wb_error(WEIR_SYSTEM, "out of memory");
}

weir_status wb_closed(void) {
    return wb_error(WEIR_CLOSED, "the client has been shut down");
}
