package io.sidekey.client;

import java.util.Collections;
import java.util.Iterator;
import java.util.NoSuchElementException;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * All entries of a query, read a page at a time as they are needed. Each iteration asks anew, and holds nothing that
 * must be closed. After a failure, an iterator that is called again repeats the request that failed.
 */
public final class Results<T> implements Iterable<T> {
    private final Query query;
    private final Function<Query, Page<T>> reader;

    Results(Query query, Function<Query, Page<T>> reader) {
        this.query = query;
        this.reader = reader;
    }

    /** Every page, empty ones too, up to the one with no cursor. */
    public Iterable<Page<T>> pages() {
        return () -> new Iterator<>() {
            private @Nullable Query next = query;

            @Override
            public boolean hasNext() {
                return next != null;
            }

            @Override
            public Page<T> next() {
                if (next == null) {
                    throw new NoSuchElementException();
                }
                Page<T> page = reader.apply(next);
                next = page.cursor() == null ? null : query.after(page.cursor());
                return page;
            }
        };
    }

    @Override
    public Iterator<T> iterator() {
        Iterator<Page<T>> pages = pages().iterator();
        return new Iterator<>() {
            private Iterator<T> entries = Collections.emptyIterator();

            @Override
            public boolean hasNext() {
                while (!entries.hasNext() && pages.hasNext()) {
                    entries = pages.next().entries().iterator();
                }
                return entries.hasNext();
            }

            @Override
            public T next() {
                if (!hasNext()) {
                    throw new NoSuchElementException();
                }
                return entries.next();
            }
        };
    }

    @Override
    public Spliterator<T> spliterator() {
        return Spliterators.spliteratorUnknownSize(iterator(), Spliterator.ORDERED | Spliterator.NONNULL);
    }

    public Stream<T> stream() {
        return StreamSupport.stream(spliterator(), false);
    }
}
