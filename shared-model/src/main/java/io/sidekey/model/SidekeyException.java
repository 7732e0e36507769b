package io.sidekey.model;

import org.jspecify.annotations.Nullable;

/** An expected failure. Its message names the cause and the way out, and is shown without a stack trace. */
public class SidekeyException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;

    public SidekeyException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public SidekeyException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
