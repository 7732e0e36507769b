package io.sidekey.tests.differential;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.sidekey.tests.harness.Deployment;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The ways to ask for a page. */
enum Transport {
    GET,
    POST,
    COMMAND;

    JsonNode send(Deployment deployment, Request request) {
        String index = request.index().name();
        return switch (this) {
            case GET ->
                deployment
                        .http()
                        .get("/v1/indexes/" + index + "/query?" + queryString(request))
                        .assertStatus(200)
                        .json();
            case POST ->
                deployment.http().query(index, request.body()).assertStatus(200).json();
            case COMMAND -> deployment.run(arguments(request)).assertSuccess().json();
        };
    }

    private static String queryString(Request request) {
        return Stream.concat(request.conditionParameters().stream(), request.optionParameters().stream())
                .map(parameter -> parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8))
                .collect(joining("&"));
    }

    private static String[] arguments(Request request) {
        List<String> arguments =
                new ArrayList<>(List.of("query", request.index().name(), "--json"));
        request.conditionParameters()
                .forEach(condition -> arguments.add(condition.getKey() + "=" + condition.getValue()));
        request.optionParameters()
                .forEach(option -> arguments.add(
                        "--" + option.getKey() + (option.getValue().equals("true") ? "" : "=" + option.getValue())));
        return arguments.toArray(String[]::new);
    }
}
