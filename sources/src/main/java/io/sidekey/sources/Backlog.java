package io.sidekey.sources;

/**
 * What a source holds for Sidekey.
 *
 * @param changes outbox rows that wait for the relay, counted up to {@link #COUNTED}
 * @param retainedLogBytes the log that the relay's slot keeps on disk
 * @param relayConnected whether a relay holds the source's election lock
 */
public record Backlog(long changes, long retainedLogBytes, boolean relayConnected) {
    /** Counting is a scan, so it stops here. */
    public static final long COUNTED = 10_000_000;

    public static Backlog of(Source source, String namespace) {
        Installation.get(source, namespace);
        return source.one(
                """
                SELECT (SELECT count(*) FROM (SELECT FROM sidekey.outbox WHERE entity IS NOT NULL LIMIT ?) waiting),
                       (SELECT coalesce(max(pg_current_wal_lsn() - restart_lsn), 0) FROM pg_replication_slots
                        WHERE database = current_database() AND starts_with(slot_name, ?)),
                       EXISTS (SELECT FROM pg_locks l JOIN pg_database d ON d.oid = l.database
                               WHERE locktype = 'advisory' AND granted AND d.datname = current_database()
                                 AND (classid::bigint << 32 | objid::bigint) = ?)""",
                row -> new Backlog(row.getLong(1), row.getLong(2), row.getBoolean(3)),
                COUNTED,
                Outbox.slotPrefix(namespace),
                Outbox.ELECTION_LOCK);
    }
}
