package dev.weir.client.bus;

/** What the builder was given. The username is empty if there are no credentials. */
record Settings(
        Address broker,
        Address publish,
        Address subscribe,
        String username,
        String password,
        long heartbeatMs,
        long lingerMs,
        int maxCalls,
        long queueBytes) {}
