package io.sidekey.model.query;

import io.sidekey.model.Documents;
import io.sidekey.model.definition.Condition;
import io.sidekey.model.definition.IndexDefinition;
import io.sidekey.model.definition.Literal;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/**
 * Writes and checks the cursors of one query. A cursor is base64url of a format version, a position and a checksum,
 * which also covers the definition and the query. It names no partition and no build, so it outlives both. The checksum
 * catches mistakes and is no secret: a made-up cursor can only move within the query's own ranges.
 */
final class Cursors {
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 1 + Character.BYTES;
    private static final int CHECKSUM_BYTES = 8;

    private final IndexDefinition index;
    private final Query query;

    Cursors(IndexDefinition index, Query query) {
        this.index = index;
        this.query = query;
    }

    String write(Position position) {
        ByteBuffer cursor = ByteBuffer.allocate(HEADER_BYTES + position.storedKey().length + CHECKSUM_BYTES)
                .put(VERSION)
                .putChar((char) position.prefixLength())
                .put(position.storedKey());
        cursor.put(checksum(cursor.array(), cursor.position()));
        return Base64.getUrlEncoder().withoutPadding().encodeToString(cursor.array());
    }

    Position read(String text) {
        byte[] cursor;
        try {
            cursor = Base64.getUrlDecoder().decode(text);
        } catch (IllegalArgumentException e) {
            throw foreign();
        }
        int keyEnd = cursor.length - CHECKSUM_BYTES;
        if (keyEnd < HEADER_BYTES || cursor[0] != VERSION) {
            throw foreign();
        }
        int prefixLength = ByteBuffer.wrap(cursor).getChar(1);
        if (prefixLength > keyEnd - HEADER_BYTES
                || !Arrays.equals(checksum(cursor, keyEnd), Arrays.copyOfRange(cursor, keyEnd, cursor.length))) {
            throw foreign();
        }
        return new Position(Arrays.copyOfRange(cursor, HEADER_BYTES, keyEnd), prefixLength);
    }

    private byte[] checksum(byte[] cursor, int length) {
        List<String> conditions =
                query.where().stream().map(Cursors::describe).sorted().toList();
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            digest.update(Documents.write(List.of(index, conditions, query.reverse(), query.sources())));
            digest.update(cursor, 0, length);
            return Arrays.copyOf(digest.digest(), CHECKSUM_BYTES);
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    /** The same for a GET and a POST, and for any order of an {@code in} list. */
    private static String describe(Condition condition) {
        List<String> values = condition.values().stream()
                .filter(value -> value.kind() != Literal.Kind.NULL)
                .map(value -> value.text().length() + ":" + value.text())
                .sorted()
                .toList();
        return condition.operator() + " " + values + " " + condition.path().name();
    }

    private BadQuery foreign() {
        return new BadQuery(("The cursor does not come from this query on index '%s' as it is now defined. Send it "
                        + "unchanged, with the same conditions, 'reverse' and 'sources', or start again without it.")
                .formatted(index.name()));
    }
}
