package io.sidekey.model.definition;

/** How the values of a key part compare. */
public enum KeyType {
    TEXT,
    NUMBER,
    BOOLEAN,
    TIMESTAMP
}
