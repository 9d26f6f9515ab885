#include "settings.h"

#include "error.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/un.h>

enum {
    MIN_HEARTBEAT_MS = 10,
    MAX_HEARTBEAT_MS = 3600000
};

static bool is_given(const char *text) {
    return text != NULL && text[0] != '\0';
}

static bool is_host_and_port(const char *text) {
    bool is_bracketed = text[0] == '[';
    const char *host = is_bracketed ? text + 1 : text;
    const char *end = host + strcspn(host, is_bracketed ? "] /" : ": \t\r\n/*;[]");
    if (end == host || (is_bracketed && *end++ != ']') || *end != ':') {
        return false;
    }
    const char *port = end + 1;
    long number = strtol(port, NULL, 10);
    return port[strspn(port, "0123456789")] == '\0' && number >= 1 && number <= UINT16_MAX;
}

static bool is_address(const char *text) {
    if (strncmp(text, "ipc://", 6) == 0) {
        return text[6] != '\0' && strlen(text + 6) < sizeof((struct sockaddr_un){0}).sun_path;
    }
    return strncmp(text, "tcp://", 6) == 0 && is_host_and_port(text + 6);
}

static weir_status set_address(char *address, const char *given, const char *host, int port) {
    int size;
    if (is_given(given)) {
        size = snprintf(address, WB_ADDRESS_BYTES, "%s%s", strstr(given, "://") ? "" : "tcp://", given);
    } else if (host[0] != '[' && strchr(host, ':') != strrchr(host, ':')) {
        size = snprintf(address, WB_ADDRESS_BYTES, "tcp://[%s]:%d", host, port);
    } else {
        size = snprintf(address, WB_ADDRESS_BYTES, "tcp://%s:%d", host, port);
    }
    if (size < WB_ADDRESS_BYTES && is_address(address)) {
        return WEIR_OK;
    }
    return is_given(given)
               ? wb_error(WEIR_INVALID, "\"%s\" is not tcp://HOST:PORT, or ipc://PATH of up to 107 bytes", given)
               : wb_error(WEIR_INVALID, "\"%s\" is not a host; a port belongs in broker, publish or subscribe", host);
}

static weir_status set_credentials(wb_settings *settings, const char *username, const char *password) {
    if (is_given(username) != is_given(password)) {
        return wb_error(WEIR_INVALID, "a username and a password must be given together");
    }
    if (is_given(username) &&
        (snprintf(settings->username, WB_CREDENTIAL_BYTES, "%s", username) >= WB_CREDENTIAL_BYTES ||
         snprintf(settings->password, WB_CREDENTIAL_BYTES, "%s", password) >= WB_CREDENTIAL_BYTES)) {
        return wb_error(WEIR_INVALID, "a username or password takes at most %d bytes", WB_CREDENTIAL_BYTES - 1);
    }
    return WEIR_OK;
}

weir_status wb_settings_from(const weir_options *options, wb_settings *settings) {
    *settings = (wb_settings){
        .heartbeat_ms = options->heartbeat_ms ? options->heartbeat_ms : 2500,
        .linger_ms = options->linger_ms ? options->linger_ms : 750,
        .max_calls = options->max_calls ? options->max_calls : 250000,
        .queue_bytes = options->queue_bytes ? options->queue_bytes : (size_t)32 << 20,
    };
    if (settings->heartbeat_ms < MIN_HEARTBEAT_MS || settings->heartbeat_ms > MAX_HEARTBEAT_MS) {
        return wb_error(WEIR_INVALID, "heartbeat_ms must be from %d to %d, not %" PRIu32, MIN_HEARTBEAT_MS,
                        MAX_HEARTBEAT_MS, settings->heartbeat_ms);
    }
    const char *host = is_given(options->host) ? options->host : "127.0.0.1";
    if (set_address(settings->broker, options->broker, host, 5555) != WEIR_OK ||
        set_address(settings->publish, options->publish, host, 5556) != WEIR_OK ||
        set_address(settings->subscribe, options->subscribe, host, 5557) != WEIR_OK) {
        return WEIR_INVALID;
    }
    return set_credentials(settings, options->username, options->password);
}
