package io.sidekey.relay;

import io.sidekey.topics.Kafka;
import io.sidekey.topics.Ticket;
import io.sidekey.topics.Tickets;
import io.sidekey.topics.Timer;
import io.sidekey.topics.Worker;
import java.time.Duration;
import org.apache.kafka.clients.producer.Producer;
import org.jspecify.annotations.Nullable;

/** Knows the newest ticket, and takes one whenever a second goes by without any. */
final class TicketClock {
    private static final Duration INTERVAL = Duration.ofSeconds(1);
    private static final Duration POLL = Duration.ofMillis(100);

    private final Kafka kafka;
    private volatile @Nullable Ticket newest;

    TicketClock(Kafka kafka) {
        this.kafka = kafka;
    }

    @Nullable
    Ticket newest() {
        return newest;
    }

    void run(Worker worker) {
        Producer<byte[], byte[]> producer = kafka.producer();
        try (Tickets.Watcher watcher = new Tickets.Watcher(kafka)) {
            Timer timer = new Timer();
            long number = -1;
            while (worker.running()) {
                Ticket ticket = timer.isDue() ? Tickets.take(kafka, producer) : watcher.newest(POLL);
                if (ticket != null && ticket.number() > number) {
                    number = ticket.number();
                    newest = ticket;
                    timer.restart(INTERVAL);
                    worker.reportHealthy();
                }
            }
        } finally {
            producer.close(Duration.ZERO);
        }
    }
}
