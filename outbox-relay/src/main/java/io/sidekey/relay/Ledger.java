package io.sidekey.relay;

import io.sidekey.topics.Formats;
import io.sidekey.topics.RelayProgress;
import io.sidekey.topics.RelayProgress.Entity;
import io.sidekey.topics.RelayProgress.Reread;
import io.sidekey.topics.RelayProgress.Seen;
import io.sidekey.topics.Ticket;
import java.util.Collection;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A session's working copy of its source's {@link RelayProgress}. */
final class Ledger {
    private static final Logger LOG = LoggerFactory.getLogger(Ledger.class);
    private static final Entity UNSEEN = new Entity(Seen.NOTHING, true, null, null);

    private final String database;
    private final Map<String, Entity> entities = new TreeMap<>();
    private long epoch;
    private @Nullable Ticket lastMark;
    private @Nullable String draining;
    private @Nullable RelayProgress saved;

    private Ledger(String database) {
        this.database = database;
    }

    /**
     * A database that went back in time draws its old sequence numbers again, and has lost rows. So it gets a new
     * epoch, and its entities count as unseen.
     */
    static Ledger resume(@Nullable RelayProgress saved, String database, long lastTicketWritten) {
        Ledger ledger = new Ledger(database);
        if (saved == null) {
            return ledger;
        }
        Ticket lastMark = saved.lastMark();
        if (saved.database().equals(database) && (lastMark == null || lastMark.number() <= lastTicketWritten)) {
            ledger.epoch = saved.epoch();
            ledger.lastMark = lastMark;
            ledger.entities.putAll(saved.entities());
        } else {
            LOG.warn("The database was restored, promoted or replaced, so all of its rows will be read again.");
            ledger.epoch = saved.epoch() + 1;
        }
        return ledger;
    }

    long epoch() {
        return epoch;
    }

    void raiseEpoch() {
        epoch++;
    }

    void passed(Ticket ticket, @Nullable String whyDraining) {
        lastMark = ticket;
        draining = whyDraining;
    }

    Entity entity(String name) {
        return entities.getOrDefault(name, UNSEEN);
    }

    void retain(Collection<String> names) {
        entities.keySet().retainAll(names);
    }

    /** A new shape also ends a re-read that is under way, whose queries no longer fit. New partitions let it finish. */
    void observe(String name, Seen fingerprint) {
        Entity entity = entity(name);
        if (!entity.fingerprint().equals(fingerprint)) {
            boolean sameShape = entity.fingerprint().shape().equals(fingerprint.shape());
            entities.put(name, new Entity(fingerprint, true, sameShape ? entity.reread() : null, null));
        }
    }

    /** What happens to the rows meanwhile is unknown, so any fingerprint after this is a new one. */
    void observeBroken(String name, String problem) {
        report(name, problem);
        entities.put(name, new Entity(Seen.NOTHING, true, null, problem));
    }

    /** A re-read that is under way ends first, or frequent requests could keep every one from ending. */
    void requestReread(String name) {
        Entity entity = entity(name);
        entities.put(name, new Entity(entity.fingerprint(), true, entity.reread(), entity.problem()));
    }

    void beginReread(String name, Reread reread) {
        entities.put(name, new Entity(entity(name).fingerprint(), false, reread, null));
    }

    /** Null ends the re-read. */
    void advanceReread(String name, @Nullable Reread reread) {
        Entity entity = entity(name);
        entities.put(name, new Entity(entity.fingerprint(), entity.rereadWanted(), reread, null));
    }

    void report(String name, String problem) {
        Entity entity = entity(name);
        if (!Objects.equals(entity.problem(), problem)) {
            LOG.warn("Entity '{}' is held up. {}", name, problem);
        }
        entities.put(name, new Entity(entity.fingerprint(), entity.rereadWanted(), entity.reread(), problem));
    }

    void saveChanges(Consumer<RelayProgress> save) {
        RelayProgress now =
                new RelayProgress(Formats.CURRENT, epoch, database, lastMark, draining, Map.copyOf(entities));
        if (!now.equals(saved)) {
            save.accept(now);
            saved = now;
        }
    }
}
