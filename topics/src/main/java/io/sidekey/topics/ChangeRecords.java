package io.sidekey.topics;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.exc.ValueInstantiationException;
import io.sidekey.model.Documents;
import java.io.UncheckedIOException;
import java.util.Arrays;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

/** The records of a changes topic. A row's key is {@code <source>/<id>}; a key that starts with a slash is a mark's. */
public final class ChangeRecords {
    public static final String EPOCH = "sidekey.epoch";
    public static final String SEQUENCE = "sidekey.sequence";

    private static final String MARK_PREFIX = "/mark/";
    private static final byte[] DELETION = "null".getBytes(US_ASCII);

    private ChangeRecords() {}

    /** The key of a row's changes. A source's name has no slash, but an id may. */
    public record Key(String source, String id) {
        /** More than a primary key's index holds, however well the key compresses. */
        private static final int LONGEST_KEY = 1 << 20;

        /** Null if no row can have this key: PostgreSQL's text holds no NUL. */
        public static @Nullable Key parse(byte @Nullable [] key) {
            String text = key == null ? "" : new String(key, UTF_8);
            int slash = text.indexOf('/');
            return slash < 1 || text.length() > LONGEST_KEY || text.indexOf(0) >= 0
                    ? null
                    : new Key(text.substring(0, slash), text.substring(slash + 1));
        }

        public byte[] toBytes() {
            return (source + "/" + id).getBytes(UTF_8);
        }
    }

    public static ProducerRecord<byte[], byte[]> change(String topic, Key key, Version version, byte[] payload) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, key.toBytes(), payload);
        record.headers()
                .add(EPOCH, Long.toString(version.epoch()).getBytes(US_ASCII))
                .add(SEQUENCE, Long.toString(version.sequence()).getBytes(US_ASCII));
        return record;
    }

    /** A deletion is not a null record, since compaction would drop its version along with it. */
    public static byte[] deletion() {
        return DELETION.clone();
    }

    public static boolean isDeletion(byte @Nullable [] payload) {
        return Arrays.equals(payload, DELETION);
    }

    /** A row too large to send goes as a JSON string that says so. */
    public static boolean isOversizedRow(byte[] payload) {
        return payload.length > 1 && payload[0] == '"' && payload[payload.length - 1] == '"';
    }

    /** Null if the sequence is absent, or if either header is not a decimal number. */
    public static @Nullable Version version(Headers headers) {
        Header epochHeader = headers.lastHeader(EPOCH);
        long epoch = epochHeader == null ? 0 : number(epochHeader);
        long sequence = number(headers.lastHeader(SEQUENCE));
        return epoch < 0 || sequence < 0 ? null : new Version(epoch, sequence);
    }

    private static long number(@Nullable Header header) {
        try {
            return header == null || header.value() == null ? -1 : Long.parseLong(new String(header.value(), US_ASCII));
        } catch (NumberFormatException e) {
            return -1;
        }
    }

    public static ProducerRecord<byte[], byte[]> mark(String topic, int partition, Mark mark) {
        return new ProducerRecord<>(
                topic, partition, (MARK_PREFIX + mark.source()).getBytes(UTF_8), Documents.write(mark));
    }

    /** Null if the record is no mark. One from a newer Sidekey is an error, since it is not malformed. */
    public static @Nullable Mark parseMark(byte @Nullable [] key, byte @Nullable [] value) {
        if (key == null || value == null || !new String(key, UTF_8).startsWith(MARK_PREFIX)) {
            return null;
        }
        try {
            return Documents.read(value, Mark.class);
        } catch (UncheckedIOException e) {
            if (e.getCause() instanceof ValueInstantiationException refused
                    && refused.getCause() instanceof Formats.TooNew tooNew) {
                throw tooNew;
            }
            return null;
        }
    }
}
