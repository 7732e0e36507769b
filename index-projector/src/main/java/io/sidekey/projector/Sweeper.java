package io.sidekey.projector;

import io.sidekey.model.SidekeyException;
import io.sidekey.projector.build.Node;
import io.sidekey.topics.Build;
import io.sidekey.topics.Catalog;
import io.sidekey.topics.DeadLetters;
import io.sidekey.topics.Kafka;
import io.sidekey.topics.Worker;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.GroupNotEmptyException;

/** Removes the files, group, dead letters and topics of retired builds, once nothing runs them. */
final class Sweeper {
    private static final Duration INTERVAL = Duration.ofSeconds(1);

    private final Node node;
    private final Kafka kafka;
    private final Producer<byte[], byte[]> producer;
    private final Builds builds;
    private final Set<Long> swept = new HashSet<>();

    Sweeper(Node node, Producer<byte[], byte[]> producer, Builds builds) {
        this.node = node;
        this.kafka = node.kafka();
        this.producer = producer;
        this.builds = builds;
    }

    void run(Worker worker) throws InterruptedException {
        while (worker.running()) {
            Catalog catalog = builds.catalog();
            for (Build build : catalog == null ? List.<Build>of() : catalog.retired()) {
                if (!swept.contains(build.number()) && builds.running(build) == null && sweep(build)) {
                    swept.add(build.number());
                }
            }
            worker.reportHealthy();
            worker.pause(INTERVAL);
        }
    }

    /** Topics go last, so that they stand for work left over from a crash. */
    private boolean sweep(Build build) {
        String application = kafka.names().application(build);
        node.folder(build).delete();
        List<String> topics = kafka.topics().stream()
                .filter(topic -> kafka.names().belongsTo(build, topic))
                .toList();
        if (topics.isEmpty()) {
            return true;
        }
        try {
            kafka.await(kafka.admin().deleteConsumerGroups(List.of(application)).all());
        } catch (SidekeyException e) {
            if (e.getCause() instanceof GroupNotEmptyException) {
                return false;
            }
            if (!(e.getCause() instanceof GroupIdNotFoundException)) {
                throw e;
            }
        }
        DeadLetters.resolveAll(kafka, producer, build);
        kafka.await(kafka.admin().deleteTopics(topics).all());
        return true;
    }
}
