package io.sidekey.projector.build;

import io.sidekey.model.Documents;
import io.sidekey.model.entry.RowFault;
import io.sidekey.model.entry.RowRef;
import io.sidekey.projector.build.BuildTopology.Placed;
import io.sidekey.projector.gate.Effects;
import io.sidekey.projector.gate.Gate;
import io.sidekey.topics.Build;
import io.sidekey.topics.ChangeRecords;
import io.sidekey.topics.DeadLetter;
import io.sidekey.topics.DeadLetters;
import io.sidekey.topics.Formats;
import io.sidekey.topics.Mark;
import io.sidekey.topics.Version;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/** Feeds one partition of the changes topic through the gate, and passes its marks on to every index partition. */
final class GateProcessor extends ContextualProcessor<byte[], byte[], Object, byte[]> {
    private static final Duration HEARTBEAT = Duration.ofSeconds(1);
    private static final Duration NUDGE = Duration.ofMinutes(10);
    private static final String MALFORMED = "malformed_record";

    private static final int EXCERPT_BYTES = 512;
    private static final String NO_ROW =
            "The record's key is not <source>/<id>. Only the relay should write to this topic.";
    private static final String NO_VERSION =
            "The record's headers %s and %s are not decimal numbers. Only the relay should write to this topic."
                    .formatted(ChangeRecords.EPOCH, ChangeRecords.SEQUENCE);

    private final Build build;
    private final List<String> indexNames;
    private final Set<String> sources;
    private final Gate gate;

    @SuppressWarnings("NullAway.Init") // Streams calls init first.
    private KeyValueStore<byte[], byte[]> rows;

    GateProcessor(Build build) {
        this.build = build;
        this.indexNames = build.indexNames();
        this.sources = Set.copyOf(build.entity().sources());
        this.gate = new Gate(build.entity().indexes(), build.indexPartitions());
    }

    @Override
    public void init(ProcessorContext<Object, byte[]> context) {
        super.init(context);
        rows = context.getStateStore(BuildTopology.GATE);
        context.schedule(NUDGE, PunctuationType.WALL_CLOCK_TIME, this::nudge);
        // A store learns that it has caught up only from a record, so one must come even when no relay runs.
        context.schedule(
                HEARTBEAT,
                PunctuationType.WALL_CLOCK_TIME,
                now -> broadcast(StoreKeys.HEARTBEAT, Documents.write(now), now));
    }

    @Override
    public void process(Record<byte[], byte[]> record) {
        RecordMetadata place = context().recordMetadata().orElseThrow();
        if (PollWatch.endsPoll(place.partition(), place.offset())) {
            context().commit();
        }
        ChangeRecords.Key row = ChangeRecords.Key.parse(record.key());
        if (row == null) {
            processRowless(record);
        } else if (sources.contains(row.source())) {
            Version version = ChangeRecords.version(record.headers());
            RowEffects effects = new RowEffects(record, row, version);
            byte[] stored = rows.get(record.key());
            byte[] state = version == null
                    ? gate.reject(stored, new RowFault(MALFORMED, NO_VERSION), effects)
                    : gate.apply(stored, effects.ref, version, record.value(), effects);
            if (state != null) {
                rows.put(record.key(), state);
            }
        }
    }

    /** Kafka compacts only closed segments, and closes one only on a write. So a quiet topic would never forget. */
    private void nudge(long now) {
        byte[] noRow = {'/'};
        rows.put(noRow, null);
        emitLetter(noRow, null, now);
    }

    private void processRowless(Record<byte[], byte[]> record) {
        Mark mark = ChangeRecords.parseMark(record.key(), record.value());
        if (mark == null) {
            for (String index : indexNames) {
                DeadLetter letter = letter(index, null, null, new RowFault(MALFORMED, NO_ROW), record.value());
                emitLetter(DeadLetters.key(build, index, letter.place()), Documents.write(letter), record.timestamp());
            }
        } else if (sources.contains(mark.source())) {
            broadcast(mark.source(), Documents.write(mark.ticket()), record.timestamp());
        }
    }

    private void broadcast(String source, byte[] value, long timestamp) {
        byte[] key = StoreKeys.mark(context().taskId().partition(), source);
        for (int partition = 0; partition < build.indexPartitions(); partition++) {
            emitEntry(partition, key, value, timestamp);
        }
    }

    private void emitEntry(int partition, byte[] key, byte @Nullable [] value, long timestamp) {
        context().forward(new Record<>(new Placed(partition, key), value, timestamp), BuildTopology.TO_ENTRIES);
    }

    private void emitLetter(byte[] key, byte @Nullable [] letter, long timestamp) {
        context().forward(new Record<>(key, letter, timestamp), BuildTopology.TO_DEAD_LETTERS);
    }

    private DeadLetter letter(
            String index,
            ChangeRecords.@Nullable Key row,
            @Nullable Version version,
            RowFault fault,
            byte @Nullable [] value) {
        RecordMetadata place = context().recordMetadata().orElseThrow();
        return new DeadLetter(
                Formats.CURRENT,
                build.id(),
                index,
                row == null ? null : row.source(),
                row == null ? null : row.id(),
                fault.causeCode(),
                fault.getMessage(),
                version,
                new DeadLetter.Place(place.topic(), place.partition(), place.offset()),
                value == null
                        ? ""
                        : new String(value, 0, Math.min(value.length, EXCERPT_BYTES), StandardCharsets.UTF_8));
    }

    /** Sends what the gate decides about one record. */
    private final class RowEffects implements Effects {
        private final Record<byte[], byte[]> record;
        private final ChangeRecords.Key row;
        private final @Nullable Version version;
        private final RowRef ref;
        private final byte[] suffix;

        RowEffects(Record<byte[], byte[]> record, ChangeRecords.Key row, @Nullable Version version) {
            this.record = record;
            this.row = row;
            this.version = version;
            this.ref = new RowRef(row.source(), row.id());
            this.suffix = ref.keySuffix();
        }

        @Override
        public void put(int index, int partition, byte[] key, byte[] value) {
            emitEntry(partition, StoreKeys.entry(index, key, suffix), value, record.timestamp());
        }

        @Override
        public void delete(int index, int partition, byte[] key) {
            emitEntry(partition, StoreKeys.entry(index, key, suffix), null, record.timestamp());
        }

        @Override
        public void openLetter(int index, RowFault fault) {
            DeadLetter letter = letter(indexNames.get(index), row, version, fault, record.value());
            emitLetter(DeadLetters.key(build, letter.index(), row), Documents.write(letter), record.timestamp());
        }

        @Override
        public void resolveLetter(int index) {
            emitLetter(DeadLetters.key(build, indexNames.get(index), row), null, record.timestamp());
        }
    }
}
