package dev.weir.testkit.architecture.shop.application;

import dev.weir.testkit.architecture.shop.domain.Order;
import java.nio.charset.Charset;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.ResourceBundle;
import java.util.ServiceLoader;
import java.util.TimeZone;
import java.util.Timer;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** Sound itself, since it is handed its clock and threads. Each class inside it breaks a rule. */
public class Checkout {
    void run(Order order, Clock clock, ThreadFactory threads, Executor executor) {
        threads.newThread(() -> Instant.now(clock)).start();
        CompletableFuture.supplyAsync(() -> order, executor);
    }

    public static class KnowsAnAdapter {
        dev.weir.testkit.architecture.shop.adapters.web.Page page;
    }

    public static class KnowsTheSupport {
        dev.weir.testkit.architecture.shop.support.Html html;
    }

    public static class TouchesTheProcessInEightWays {
        Object[] all(IllegalStateException failure) {
            failure.printStackTrace();
            Thread.dumpStack();
            Runtime.getRuntime().halt(1);
            return new Object[] {
                System.getenv("HOME"),
                System.getProperty("user.home"),
                Boolean.getBoolean("debug"),
                System.err,
                new ProcessBuilder()
            };
        }
    }

    public static class ReadsItsSurroundingsInTenWays {
        Object[] all() {
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
            return new Object[] {
                ZoneId.systemDefault(),
                TimeZone.getDefault(),
                Locale.getDefault(),
                ProcessHandle.current(),
                Checkout.class.getResource("prices.txt"),
                ClassLoader.getSystemResource("prices.txt"),
                ResourceBundle.getBundle("prices"),
                ServiceLoader.load(Runnable.class),
                Charset.defaultCharset()
            };
        }
    }

    public static class ReadsTheClockInSevenWays {
        Object[] all() {
            LongSupplier byReference = System::nanoTime;
            Supplier<Instant> inALambda = () -> Instant.now();
            return new Object[] {
                byReference,
                inALambda,
                System.currentTimeMillis(),
                LocalDate.now(ZoneOffset.UTC),
                Clock.systemUTC(),
                new Date(),
                Calendar.getInstance()
            };
        }
    }

    public static class TakesThreadsInEightWays extends Thread {
        Object[] all(CompletableFuture<String> future, List<String> list) {
            ThreadFactory byReference = Thread::new;
            return new Object[] {
                byReference,
                Executors.newCachedThreadPool(),
                ForkJoinPool.commonPool(),
                new Timer(),
                future.thenApplyAsync(String::strip),
                future.orTimeout(1, TimeUnit.SECONDS),
                list.parallelStream()
            };
        }
    }
}
