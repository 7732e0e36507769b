package io.sidekey.projector.build;

import static org.assertj.core.api.Assertions.assertThat;

import io.sidekey.model.key.KeyRange;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.junit.jupiter.api.Test;

class IndexPartitionTest {
    private final List<String> calls = new CopyOnWriteArrayList<>();
    private final Thread writer = new Thread(() -> this.partition.put(new byte[1], new byte[1]));
    private IndexPartition partition;

    @Test
    @SuppressWarnings("unchecked")
    void noWriteComesBetweenTheRangesOfOneScan() throws InterruptedException {
        partition = new IndexPartition(0, 1, fake(KeyValueStore.class, (store, method, arguments) -> {
            calls.add(method.getName());
            if (method.getName().equals("range") && writer.getState() == Thread.State.NEW) {
                writeUntilDoneOrBlocked();
            }
            return fake(KeyValueIterator.class, (iterator, step, none) -> false);
        }));

        partition.scan(0, List.of(KeyRange.ALL, KeyRange.ALL), false);
        writer.join();

        assertThat(calls).endsWith("range", "range", "put");
    }

    private void writeUntilDoneOrBlocked() {
        writer.start();
        while (writer.isAlive() && writer.getState() != Thread.State.WAITING) {
            Thread.onSpinWait();
        }
    }

    private static <T> T fake(Class<T> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
