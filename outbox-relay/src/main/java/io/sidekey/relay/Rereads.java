package io.sidekey.relay;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.settings.RelaySettings;
import io.sidekey.sources.Capture;
import io.sidekey.sources.Source;
import io.sidekey.sources.SourceException;
import io.sidekey.topics.Kafka;
import io.sidekey.topics.RelayProgress.Entity;
import io.sidekey.topics.RelayProgress.Reread;
import io.sidekey.topics.RelayProgress.Seen;
import io.sidekey.topics.Ticket;
import io.sidekey.topics.Timer;
import io.sidekey.topics.Version;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides when a source's entities are re-read, and publishes what the re-reads find. An entity's marks wait while it
 * needs a re-read, so that no reader takes it for current.
 */
final class Rereads implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Rereads.class);
    private static final Duration RETRY_PAUSE = Duration.ofSeconds(2);

    private final Kafka kafka;
    private final Source source;
    private final Publisher publisher;
    private final Ledger ledger;
    private final int rowsPerSecond;
    private final List<Capture> intact = new ArrayList<>();
    private final Map<String, RereadScan> scans = new HashMap<>();
    private final Timer rateLimit = new Timer();
    private int turn;

    Rereads(Kafka kafka, Source source, Publisher publisher, Ledger ledger, RelaySettings settings) {
        this.kafka = kafka;
        this.source = source;
        this.publisher = publisher;
        this.ledger = ledger;
        this.rowsPerSecond = settings.rereadRowsPerSecond();
    }

    /** Finds new entities, and tables that changed in ways that write no outbox row. */
    void inspectCaptures() {
        List<Capture> captures = Capture.all(source);
        ledger.retain(captures.stream().map(Capture::entity).toList());
        intact.clear();
        for (Capture capture : captures) {
            try {
                Capture.Fingerprint now = capture.fingerprint(source);
                ledger.observe(capture.entity(), new Seen(now.shape(), now.partitions()));
                intact.add(capture);
            } catch (SidekeyException e) {
                ledger.observeBroken(capture.entity(), ownProblem(e));
            }
        }
        List.copyOf(scans.keySet()).stream()
                .filter(entity -> ledger.entity(entity).reread() == null)
                .forEach(this::closeScan);
    }

    /** All that came before the mark is out, so a re-read that begins here is overtaken by no older change. */
    void markReturned(Ticket ticket) {
        for (Capture capture : intact) {
            String name = capture.entity();
            Entity entity = ledger.entity(name);
            if (entity.reread() != null) {
                continue;
            }
            if (entity.rereadWanted()) {
                LOG.info("Reading the rows of '{}' from source '{}'.", name, source.name());
                ledger.beginReread(name, new Reread(ticket, 0, List.of(), null, Map.of()));
            } else {
                publisher.mark(name, ticket);
            }
        }
    }

    /** Takes one chunk further, of each entity in turn. Returns whether there was one to take. */
    boolean step() {
        for (int i = 0; i < intact.size() && rateLimit.isDue(); i++) {
            turn = (turn + 1) % intact.size();
            Capture capture = intact.get(turn);
            Reread reread = ledger.entity(capture.entity()).reread();
            if (reread != null && step(capture, reread)) {
                return true;
            }
        }
        return false;
    }

    private boolean step(Capture capture, Reread reread) {
        String entity = capture.entity();
        RereadScan scan = scans.computeIfAbsent(
                entity, name -> new RereadScan(kafka, source, capture, publisher.partitions(name)));
        if (!scan.retry().isDue()) {
            return false;
        }
        long start = System.nanoTime();
        RereadScan.Chunk chunk;
        try {
            chunk = scan.next(reread);
        } catch (SidekeyException e) {
            String problem = ownProblem(e);
            if (!(e instanceof SourceException failure && failure.isLockTimeout())) {
                ledger.report(entity, problem);
            }
            scan.retry().restart(RETRY_PAUSE);
            return false;
        }
        publisher.inTransaction(() -> publish(entity, reread, chunk));
        rateLimit.restart(
                Duration.ofSeconds(chunk.rowsRead()).dividedBy(rowsPerSecond).minusNanos(System.nanoTime() - start));
        if (chunk.rest() == null) {
            LOG.info("Read {} rows of '{}' from source '{}'.", reread.rows(), entity, source.name());
            closeScan(entity);
        }
        return true;
    }

    /** Sequence 0 of a new epoch beats every change before the chunk, and loses to every change after it. */
    private void publish(String entity, Reread reread, RereadScan.Chunk chunk) {
        if (!chunk.rows().isEmpty()) {
            ledger.raiseEpoch();
        }
        Version version = new Version(ledger.epoch(), 0);
        chunk.rows().forEach(row -> publisher.change(entity, row.id(), version, row.payload()));
        if (chunk.rest() == null) {
            publisher.mark(entity, reread.barrier());
        }
        ledger.advanceReread(entity, chunk.rest());
        ledger.saveChanges(publisher::save);
    }

    /** An entity's own problem holds up that entity alone. An outage ends the session. */
    private static String ownProblem(SidekeyException failure) {
        if (failure.code() != ErrorCode.SOURCE_MISCONFIGURED) {
            throw failure;
        }
        return failure.getMessage();
    }

    private void closeScan(String entity) {
        RereadScan scan = scans.remove(entity);
        if (scan != null) {
            scan.close();
        }
    }

    @Override
    public void close() {
        scans.values().forEach(RereadScan::close);
    }
}
