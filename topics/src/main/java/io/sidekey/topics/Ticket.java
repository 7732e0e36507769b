package io.sidekey.topics;

/**
 * A point in time that every source can be asked to pass.
 *
 * @param number its offset in the tickets topic
 * @param takenAt epoch milliseconds, read before the ticket was sent
 */
public record Ticket(long number, long takenAt) {}
