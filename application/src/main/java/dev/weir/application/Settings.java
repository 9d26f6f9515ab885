package dev.weir.application;

import dev.weir.domain.device.UnknownDevicePolicy;
import dev.weir.domain.message.PayloadHook;
import dev.weir.domain.monitoring.Monitor;
import dev.weir.domain.reception.LoadLimits;
import dev.weir.domain.time.TimeSource;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import java.util.function.LongSupplier;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/** The builder's values. {@link WeirBuilder} describes each part. */
record Settings(
        Set<Role> roles,
        UnknownDevicePolicy unknownDevices,
        int maxPayloadBytes,
        @Nullable PayloadHook payloadHook,
        long maxQuarantined,
        long maxQuarantinedBytes,
        LoadLimits loadLimits,
        LongSupplier freeDisk,
        @Nullable Duration readingRetention,
        Duration compactionDelay,
        Duration feedPollInterval,
        @Nullable Duration leaseTerm,
        Duration closeTimeout,
        Monitor monitor,
        TimeSource time,
        ThreadFactory threads,
        RandomGenerator random) {}
