package io.sidekey.model.key;

/** A value that cannot be read as its type. The message completes the sentence "The value ...". */
public final class BadValue extends Exception {
    private static final long serialVersionUID = 1;

    BadValue(String problem) {
        super(problem, null, false, false);
    }
}
