package dev.weir.testkit.fault;

import dev.weir.domain.device.DeviceRegistry;
import dev.weir.domain.feed.ConsumerCursors;
import dev.weir.domain.feed.ConsumerTokens;
import dev.weir.domain.feed.FeedPublication;
import dev.weir.domain.feed.Housekeeping;
import dev.weir.domain.feed.LatestReadings;
import dev.weir.domain.feed.OutboxQueue;
import dev.weir.domain.lease.Leases;
import dev.weir.domain.reading.Deduplication;
import dev.weir.domain.reading.Erasures;
import dev.weir.domain.reading.History;
import dev.weir.domain.reading.Quarantine;
import dev.weir.domain.staging.Staging;
import dev.weir.domain.storage.Storage;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Wraps any storage, and injects faults into its calls. An operation is named by port and method, such as
 * {@code staging.append} or {@code deduplication.store}. A port's name alone means all of its methods, and {@link #ANY}
 * means all ports. A name that matches nothing throws. {@link DeviceRegistry#cached} is never affected, since it does
 * not reach storage.
 */
public final class FaultyStorage implements Storage {

    public static final String ANY = "";

    private final Set<String> names = new HashSet<>(Set.of(ANY));
    private final Map<String, Fault> standing = new ConcurrentHashMap<>();
    private final Map<String, Fault> next = new ConcurrentHashMap<>();
    private final Map<String, AtomicInteger> calls = new ConcurrentHashMap<>();
    private final Storage real;
    private final Staging staging;
    private final DeviceRegistry registry;
    private final Deduplication deduplication;
    private final History history;
    private final Quarantine quarantine;
    private final Erasures erasures;
    private final FeedPublication feeds;
    private final LatestReadings latest;
    private final Housekeeping housekeeping;
    private final ConsumerTokens tokens;
    private final Leases leases;
    private final Optional<OutboxQueue> outbox;
    private final Optional<ConsumerCursors> consumers;

    public FaultyStorage(Storage real) {
        this.real = real;
        staging = wrap("staging", Staging.class, real.staging());
        registry = wrap("registry", DeviceRegistry.class, real.registry());
        deduplication = wrap("deduplication", Deduplication.class, real.deduplication());
        history = wrap("history", History.class, real.history());
        quarantine = wrap("quarantine", Quarantine.class, real.quarantine());
        erasures = wrap("erasures", Erasures.class, real.erasures());
        feeds = wrap("feeds", FeedPublication.class, real.feeds());
        latest = wrap("latest", LatestReadings.class, real.latest());
        housekeeping = wrap("housekeeping", Housekeeping.class, real.housekeeping());
        tokens = wrap("tokens", ConsumerTokens.class, real.tokens());
        leases = wrap("leases", Leases.class, real.leases());
        outbox = real.outbox().map(port -> wrap("outbox", OutboxQueue.class, port));
        consumers = real.consumers().map(port -> wrap("consumers", ConsumerCursors.class, port));
    }

    /** Applies the fault to the next such call only. */
    public <F extends Fault> F once(String operation, F fault) {
        next.put(known(operation), fault);
        return fault;
    }

    /** Applies the fault to each such call, until {@link #heal}. */
    public <F extends Fault> F always(String operation, F fault) {
        standing.put(known(operation), fault);
        return fault;
    }

    public void heal() {
        standing.clear();
        next.clear();
    }

    /** Returns how many such calls there have been, failed ones included. */
    public int calls(String operation) {
        return counter(known(operation)).get();
    }

    private AtomicInteger counter(String name) {
        return calls.computeIfAbsent(name, unused -> new AtomicInteger());
    }

    private String known(String operation) {
        if (!names.contains(operation)) {
            throw new IllegalArgumentException("no operation is called " + operation + ": " + new TreeSet<>(names));
        }
        return operation;
    }

    private <T> T wrap(String port, Class<T> type, T real) {
        names.add(port);
        Arrays.stream(type.getMethods()).forEach(method -> names.add(port + "." + method.getName()));
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, args) -> {
            var call = new PortCall(port + "." + method.getName(), real, method, args);
            boolean exempt = method.getDeclaringClass() == Object.class
                    || method.getName().equals("cached");
            return exempt ? call.proceed() : intercept(port, call);
        }));
    }

    private @Nullable Object intercept(String port, Fault.Call call) {
        Fault fault = null;
        for (String name : List.of(call.operation(), port, ANY)) {
            counter(name).incrementAndGet();
            fault = fault == null ? next.remove(name) : fault;
            fault = fault == null ? standing.get(name) : fault;
        }
        return fault == null ? call.proceed() : fault.instead(call);
    }

    @Override
    public Staging staging() {
        return staging;
    }

    @Override
    public DeviceRegistry registry() {
        return registry;
    }

    @Override
    public Deduplication deduplication() {
        return deduplication;
    }

    @Override
    public History history() {
        return history;
    }

    @Override
    public Quarantine quarantine() {
        return quarantine;
    }

    @Override
    public Erasures erasures() {
        return erasures;
    }

    @Override
    public FeedPublication feeds() {
        return feeds;
    }

    @Override
    public LatestReadings latest() {
        return latest;
    }

    @Override
    public Housekeeping housekeeping() {
        return housekeeping;
    }

    @Override
    public ConsumerTokens tokens() {
        return tokens;
    }

    @Override
    public Optional<OutboxQueue> outbox() {
        return outbox;
    }

    @Override
    public Optional<ConsumerCursors> consumers() {
        return consumers;
    }

    @Override
    public Leases leases() {
        return leases;
    }

    @Override
    public List<String> problems() {
        return real.problems();
    }

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    private record PortCall(String operation, Object target, Method method, Object @Nullable [] args)
            implements Fault.Call {

        @Override
        public List<@Nullable Object> arguments() {
            return args == null ? List.of() : Arrays.asList(args);
        }

        @Override
        public @Nullable Object proceed() {
            try {
                return method.invoke(target, args);
            } catch (InvocationTargetException e) {
                if (e.getCause() instanceof RuntimeException failure) {
                    throw failure;
                }
                throw new AssertionError(e.getCause());
            } catch (IllegalAccessException e) {
                throw new IllegalStateException(e);
            }
        }
    }
}
