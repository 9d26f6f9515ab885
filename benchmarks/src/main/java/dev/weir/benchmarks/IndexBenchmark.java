package dev.weir.benchmarks;

import dev.weir.bootstrap.store.Store;
import dev.weir.domain.message.Message;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.LongFunction;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "index", description = "Inserts a second as history grows, from devices that send every ten seconds.")
final class IndexBenchmark implements Callable<Integer> {
    @Mixin
    Engines engines = new Engines();

    @Mixin
    BucketWidths widths = new BucketWidths();

    @Option(names = "--millions", description = "Default: 10.")
    int millions = 10;

    @Option(names = "--devices", description = "Default: 10000.")
    int devices = 10_000;

    @Option(names = "--keyed", description = "Send keyed messages, which also go into the ledger of keys.")
    boolean keyed;

    @Override
    public Integer call() throws Exception {
        LongFunction<Message> messages = Readings.ofFleet(devices, Duration.ofSeconds(10), keyed);
        for (Site.Engine engine : engines.chosen) {
            for (int minutes : widths.minutes) {
                try (var site = new Site(engine);
                        Store store = site.open()) {
                    site.setBucketWidth(Duration.ofMinutes(minutes));
                    List<Long> rates = Readings.storeByMillion(store.storage(), messages, millions);
                    Report.line("%s, %d min: thousands a second, by million: %s", engine, minutes, rates);
                }
            }
        }
        return 0;
    }
}
