package dev.weir.application;

import dev.weir.domain.feed.ConsumerStatus;
import dev.weir.domain.feed.OutboxStatus;
import dev.weir.domain.reading.Tally;
import dev.weir.domain.reception.Pressure;
import java.time.Duration;
import java.util.List;

/**
 * Counts of messages, staged and settled. The backlog is read first, so once it is zero the totals are complete; while
 * settling runs, a batch may show in both.
 *
 * @param backlogAge how long the oldest staged message has waited
 * @param pressure on this node
 * @param consumers in the order of their names
 */
public record Status(
        long backlog,
        Duration backlogAge,
        Tally totals,
        Pressure pressure,
        OutboxStatus outbox,
        List<ConsumerStatus> consumers) {}
