package dev.weir.bootstrap.terminal;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.IThrowableProxy;
import ch.qos.logback.classic.spi.LoggingEvent;
import ch.qos.logback.core.ConsoleAppender;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes a log entry once, and its repeats in the next minute as one line with their count. Entries that differ only in
 * their numbers are repeats. It is public for Logback, and no API.
 */
public final class CollapsingAppender extends ConsoleAppender<ILoggingEvent> {
    private static final long QUIET_MS = 60_000;
    private static final int MAX_KINDS = 100;
    private static final String PAST_THE_LIMIT = "";
    private static final Pattern NUMBER = Pattern.compile("[0-9][0-9,.]*");

    private final Map<String, Repeats> kinds = new LinkedHashMap<>();
    private @Nullable Future<?> timer;

    @Override
    public void start() {
        super.start();
        timer = getContext()
                .getScheduledExecutorService()
                .scheduleWithFixedDelay(() -> reportDue(System.currentTimeMillis()), 5, 5, TimeUnit.SECONDS);
    }

    @Override
    protected void append(ILoggingEvent event) {
        reportDue(event.getTimeStamp());
        if (isFirst(event)) {
            super.append(event);
        }
    }

    @Override
    public void stop() {
        if (timer != null) {
            timer.cancel(false);
        }
        reportDue(Long.MAX_VALUE);
        super.stop();
    }

    private synchronized boolean isFirst(ILoggingEvent event) {
        IThrowableProxy thrown = event.getThrowableProxy();
        String kind = event.getLoggerName()
                + event.getLevel()
                + (thrown == null ? "" : thrown.getClassName())
                + NUMBER.matcher(String.valueOf(event.getFormattedMessage())).replaceAll("");
        Repeats repeats = kinds.get(kind);
        if (repeats == null && kinds.size() < MAX_KINDS) {
            kinds.put(kind, new Repeats(event));
            return true;
        }
        (repeats != null ? repeats : kinds.computeIfAbsent(PAST_THE_LIMIT, other -> new Repeats(event))).add(event);
        return false;
    }

    private void reportDue(long nowMs) {
        takeDue(nowMs).forEach(super::append);
    }

    private synchronized List<ILoggingEvent> takeDue(long nowMs) {
        var reports = new ArrayList<ILoggingEvent>();
        kinds.entrySet().removeIf(entry -> {
            Repeats repeats = entry.getValue();
            if (nowMs - repeats.sinceMs < QUIET_MS) {
                return false;
            }
            if (repeats.count > 0) {
                reports.add(repeats.report(entry.getKey().equals(PAST_THE_LIMIT) ? "of many kinds" : "like this"));
            }
            return true;
        });
        return reports;
    }

    private static final class Repeats {
        private final long sinceMs;
        private ILoggingEvent last;
        private long count;

        Repeats(ILoggingEvent first) {
            sinceMs = first.getTimeStamp();
            last = first;
        }

        void add(ILoggingEvent event) {
            last = event;
            count++;
        }

        ILoggingEvent report(String what) {
            var report = new LoggingEvent();
            report.setLoggerName(last.getLoggerName());
            report.setLevel(last.getLevel());
            report.setTimeStamp(last.getTimeStamp());
            report.setMessage(last.getFormattedMessage() + " [the last of " + count + " more " + what + "]");
            report.setMDCPropertyMap(Map.of());
            return report;
        }
    }
}
