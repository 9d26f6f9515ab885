/* The user's options: checked, copied, and with the defaults filled in. */
#ifndef WB_SETTINGS_H
#define WB_SETTINGS_H

#include <weir/bus.h>

enum {
    WB_ADDRESS_BYTES = 288,
    WB_CREDENTIAL_BYTES = 256
};

typedef struct wb_settings {
    char broker[WB_ADDRESS_BYTES];
    char publish[WB_ADDRESS_BYTES];
    char subscribe[WB_ADDRESS_BYTES];
    char username[WB_CREDENTIAL_BYTES];
    char password[WB_CREDENTIAL_BYTES];
    uint32_t heartbeat_ms;
    uint32_t linger_ms;
    size_t max_calls;
    size_t queue_bytes;
} wb_settings;

weir_status wb_settings_from(const weir_options *options, wb_settings *settings);

#endif
