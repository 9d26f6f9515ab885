package com.acme.meters;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.adapters.jdbc.JdbcStorage;
import dev.weir.application.Weir;
import dev.weir.domain.device.DeviceId;
import dev.weir.domain.feed.FeedName;
import dev.weir.domain.feed.FeedQuery;
import dev.weir.domain.feed.Page;
import dev.weir.domain.message.Message;
import dev.weir.domain.message.Payload;
import dev.weir.domain.reception.Receipt;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirstLinesTest {
    @Test
    void theLinesThatOpenTheGuideStoreAReading(@TempDir Path folder) throws InterruptedException {
        try (var dataSource = MeterServer.sqlite(folder.resolve("meters.db"))) {
            var storage = JdbcStorage.builder(dataSource).tablePrefix("iot_").build();
            storage.migrate();
            try (Weir weir = Weir.builder(storage).build()) {
                DeviceId meter = DeviceId.of("meter-17");
                weir.devices().register(meter);
                weir.start();
                Message message = Message.keyed(meter, "42", Payload.json("{\"kwh\": 1204.5}"));
                Receipt receipt = weir.receive(message).join();
                Page page = weir.feeds().read(FeedQuery.fromStart(FeedName.READINGS), Duration.ofSeconds(30));

                assertThat(receipt).isInstanceOf(Receipt.Accepted.class);
                assertThat(page.entries()).hasSize(1);
            }
        }
    }
}
