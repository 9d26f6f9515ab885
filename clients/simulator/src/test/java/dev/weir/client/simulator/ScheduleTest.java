package dev.weir.client.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleTest {
    @ParameterizedTest
    @CsvSource({"1, 1, 100", "10, 10, 3", "7, 3, 4", "100, 8, 1", "40, 4, 25"})
    void eachReadingIsDueAtTheTickThatMadeIt(int devices, int connections, int readingsPerTurn) {
        Schedule schedule = new Schedule(Fleet.builder(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .devices(devices)
                .connections(connections)
                .readingsPerTurn(readingsPerTurn)
                .backlog(5)
                .rate(1_000)
                .plan());
        int[] made = new int[devices];

        for (long tick = 0; tick < 3_000; tick++) {
            int device = schedule.deviceOf(tick);
            int sequence = 5 + made[device]++;
            assertThat(schedule.dueNanos(device, sequence, new Batch(sequence, 1, -1, false)))
                    .isEqualTo(tick * 1_000_000);
        }
        assertThat(made).doesNotContain(0);
    }
}
