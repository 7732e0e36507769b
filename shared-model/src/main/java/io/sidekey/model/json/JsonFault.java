package io.sidekey.model.json;

/** Bytes that are not one JSON value within the limits. */
public final class JsonFault extends Exception {
    private static final long serialVersionUID = 1;

    private final boolean tooDeep;

    JsonFault(String problem, boolean tooDeep) {
        super(problem, null, false, false);
        this.tooDeep = tooDeep;
    }

    public boolean tooDeep() {
        return tooDeep;
    }
}
