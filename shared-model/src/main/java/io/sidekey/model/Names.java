package io.sidekey.model;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;

/** Suggests the name that a user probably meant. */
public final class Names {
    // Distance costs the product of the lengths, and the typed name can be as long as a request.
    private static final int COMPARED_CHARS = 128;

    private Names() {}

    /** A sentence with a leading space, such as " Did you mean 'title'?", or nothing if there are no names. */
    public static String suggestion(String typed, Collection<String> valid) {
        String wanted = comparable(typed);
        return valid.stream()
                .min(Comparator.<String>comparingInt(name -> distance(wanted, comparable(name)))
                        .thenComparing(Comparator.naturalOrder()))
                .map(" Did you mean '%s'?"::formatted)
                .orElse("");
    }

    /** Whether the two differ, letter case aside, by at most one letter or one swap. */
    public static boolean isNearMiss(String typed, String valid) {
        String from = comparable(typed);
        String to = comparable(valid);
        int distance = distance(from, to);
        return distance <= 1
                || (distance == 2
                        && Arrays.equals(
                                from.chars().sorted().toArray(),
                                to.chars().sorted().toArray()));
    }

    private static String comparable(String name) {
        return name.substring(0, Math.min(name.length(), COMPARED_CHARS)).toLowerCase(Locale.ROOT);
    }

    private static int distance(String from, String to) {
        int[] costs = new int[to.length() + 1];
        for (int j = 0; j < costs.length; j++) {
            costs[j] = j;
        }
        for (int i = 0; i < from.length(); i++) {
            int diagonal = costs[0]++;
            for (int j = 1; j < costs.length; j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j - 1) ? 0 : 1);
                diagonal = costs[j];
                costs[j] = Math.min(replaced, Math.min(costs[j], costs[j - 1]) + 1);
            }
        }
        return costs[to.length()];
    }
}
