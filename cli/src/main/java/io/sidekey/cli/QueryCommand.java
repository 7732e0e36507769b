package io.sidekey.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "query",
        description = "Read an index.",
        sortOptions = false,
        footer = "%nExample: sidekey query movies_by_actor cast='Tom Hanks' year.gte=1990")
final class QueryCommand implements Runnable {
    @Mixin
    final Context context = new Context();

    @Parameters(index = "0", paramLabel = "INDEX")
    String index = "";

    @Parameters(
            index = "1..*",
            paramLabel = "FIELD[.OP]=VALUE",
            description = "OP is eq, ne, lt, lte, gt, gte, in, prefix or exists.")
    List<String> conditions = new ArrayList<>();

    @Option(names = "--limit", paramLabel = "N", description = "Entries in the page. Default: 100.")
    @Nullable
    String limit;

    @Option(names = "--cursor", paramLabel = "CURSOR", description = "Go on where the last page ended.")
    @Nullable
    String cursor;

    @Option(names = "--reverse", description = "The opposite order.")
    boolean reverse;

    @Option(names = "--count", description = "Print the number of entries.")
    boolean count;

    @Option(names = "--scan", description = "Allow a query without the partition key.")
    boolean scan;

    @Option(names = "--fetch", description = "Show each row as its source holds it now.")
    boolean fetch;

    @Option(names = "--consistent", description = "Include every write that was committed before now.")
    boolean consistent;

    @Option(
            names = {"--timeout-ms", "--timeout_ms"},
            paramLabel = "N",
            description = "How long --consistent waits. Default: 10000.")
    @Nullable
    String timeoutMs;

    @Option(names = "--sources", paramLabel = "NAME", split = ",", description = "Only these sources.")
    List<String> sources = new ArrayList<>();

    @Mixin
    final ReportOptions report = new ReportOptions();

    @Override
    public void run() {
        byte[] answer = ProjectorClient.find(report.url, context)
                .get("/v1/indexes/" + URLEncoder.encode(index, UTF_8) + "/query?" + parameters());
        if (report.json) {
            context.out().println(new String(answer, UTF_8));
        } else {
            AnswerTable.of(answer).print(context.out(), context.err());
        }
    }

    private String parameters() {
        StringJoiner query = new StringJoiner("&");
        for (String condition : conditions) {
            String[] pair = condition.split("=", 2);
            if (pair.length < 2 || pair[0].matches(".*[<>!]")) {
                throw new SidekeyException(
                        ErrorCode.BAD_QUERY,
                        "'%s' is no condition. Write field=value or field.gte=value, with quotes around a value that has spaces."
                                .formatted(condition));
            }
            // Options are flags here, so a name like an option's can only be a field's.
            add(query, pair[0].contains(".") ? pair[0] : pair[0] + ".eq", pair[1]);
        }
        add(query, "limit", limit);
        add(query, "cursor", cursor);
        add(query, "timeout_ms", timeoutMs);
        add(query, "reverse", reverse ? "true" : null);
        add(query, "count", count ? "true" : null);
        add(query, "scan", scan ? "true" : null);
        add(query, "fetch", fetch ? "true" : null);
        add(query, "consistent", consistent ? "true" : null);
        sources.forEach(source -> add(query, "sources", source));
        return query.toString();
    }

    private static void add(StringJoiner query, String name, @Nullable String value) {
        if (value != null) {
            query.add(URLEncoder.encode(name, UTF_8) + "=" + URLEncoder.encode(value, UTF_8));
        }
    }
}
