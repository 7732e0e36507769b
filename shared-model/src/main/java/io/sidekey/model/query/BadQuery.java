package io.sidekey.model.query;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;

/** A query's refusal. */
final class BadQuery extends SidekeyException {
    private static final long serialVersionUID = 1;

    BadQuery(String message) {
        super(ErrorCode.BAD_QUERY, message);
    }
}
