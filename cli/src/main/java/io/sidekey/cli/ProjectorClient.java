package io.sidekey.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.net.HostAndPort;
import io.sidekey.cli.dev.DevServers;
import io.sidekey.model.Documents;
import io.sidekey.model.ErrorCode;
import io.sidekey.model.Limits;
import io.sidekey.model.SidekeyException;
import io.sidekey.model.settings.HttpSettings;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.MalformedURLException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Calls a running projector. */
final class ProjectorClient {
    private static final int CONNECT_MILLIS = 5_000;
    private static final int ANSWER_MILLIS = Limits.TIMEOUT_MS + 30_000;

    private final String base;
    private final @Nullable String token;

    private ProjectorClient(String base, @Nullable String token) {
        this.base = base.replaceFirst("/+$", "");
        this.token = token;
    }

    /** The projector that {@code --url} names, or else that of {@code dev} in this folder, or else the configured one. */
    static ProjectorClient find(@Nullable String url, Context context) {
        String token = System.getenv("SIDEKEY_TOKEN");
        if (url != null) {
            // The file's tokens are for the file's projector alone.
            return new ProjectorClient(url.contains("://") ? url : "http://" + url, token);
        }
        boolean configured = context.configOption() != null || Files.exists(Path.of("sidekey.yaml"));
        HttpSettings http = configured ? context.configuration().http() : HttpSettings.DEFAULTS;
        return new ProjectorClient(
                DevServers.projectorUrl().map(URI::toString).orElse(address(http)),
                token != null ? token : http.adminTokens().stream().findFirst().orElse(null));
    }

    private static String address(HttpSettings http) {
        String host = http.bind().matches("[0.:]+") ? "127.0.0.1" : http.bind();
        return "http://" + HostAndPort.fromParts(host, http.port());
    }

    /** The body of a successful answer. Any other is thrown with the projector's own code and message. */
    byte[] get(String pathAndQuery) {
        try {
            // HttpClient would add a third of a second to every command.
            HttpURLConnection connection = open(pathAndQuery);
            connection.setConnectTimeout(CONNECT_MILLIS);
            connection.setReadTimeout(ANSWER_MILLIS);
            connection.setInstanceFollowRedirects(false);
            if (token != null) {
                connection.setRequestProperty("Authorization", "Bearer " + token.strip());
            }
            int status = connection.getResponseCode();
            try (InputStream body = status < 400 ? connection.getInputStream() : connection.getErrorStream()) {
                byte[] bytes = body == null ? new byte[0] : body.readAllBytes();
                if (!"application/json".equals(connection.getContentType())) {
                    throw new IOException("what answers there is not Sidekey");
                }
                if (status != HttpURLConnection.HTTP_OK) {
                    throw refusal(Documents.MAPPER.readTree(bytes).path("error"), status);
                }
                return bytes;
            }
        } catch (IOException e) {
            throw new SidekeyException(
                    ErrorCode.SERVER_UNAVAILABLE,
                    "No projector answers at %s (%s). Start 'sidekey dev' or 'sidekey projector', or name one with --url."
                            .formatted(base, e.getMessage()),
                    e);
        }
    }

    private HttpURLConnection open(String pathAndQuery) throws IOException {
        try {
            return (HttpURLConnection) URI.create(base + pathAndQuery).toURL().openConnection();
        } catch (IllegalArgumentException | ClassCastException | MalformedURLException e) {
            throw new SidekeyException(
                    ErrorCode.INVALID_CONFIGURATION, "--url must be an address such as http://127.0.0.1:7700.", e);
        }
    }

    private static SidekeyException refusal(JsonNode error, int status) {
        ErrorCode code = Arrays.stream(ErrorCode.values())
                .filter(known -> known.wireName().equals(error.path("code").asText()))
                .findFirst()
                .orElse(ErrorCode.INTERNAL);
        return new SidekeyException(code, error.path("message").asText("The projector answered " + status + "."));
    }
}
