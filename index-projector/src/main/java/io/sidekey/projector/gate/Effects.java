package io.sidekey.projector.gate;

import io.sidekey.model.entry.RowFault;

/** What the gate asks for when it applies one row's change. An index is named by its position in the build. */
public interface Effects {
    void put(int index, int partition, byte[] key, byte[] value);

    void delete(int index, int partition, byte[] key);

    void openLetter(int index, RowFault fault);

    void resolveLetter(int index);
}
