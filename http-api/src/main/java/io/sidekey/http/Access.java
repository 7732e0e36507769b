package io.sidekey.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.InetAddresses;
import io.sidekey.model.ErrorCode;
import io.sidekey.model.SidekeyException;
import java.security.MessageDigest;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Decides who may call the API. */
final class Access {
    private static final String SCHEME = "Bearer ";

    private final List<byte[]> tokens;

    Access(List<String> tokens) {
        this.tokens = tokens.stream().map(token -> token.getBytes(UTF_8)).toList();
    }

    void check(@Nullable String host, @Nullable String authorization) {
        if (tokens.isEmpty()) {
            // A web page can point a name of its own at 127.0.0.1, but the browser then sends that name.
            if (host != null && !isLocal(host.toLowerCase(Locale.ROOT))) {
                throw new SidekeyException(
                        ErrorCode.FORBIDDEN,
                        "With no token set, Sidekey answers only to localhost and 127.0.0.1. Use one of those, or set http.admin_tokens.");
            }
            return;
        }
        boolean bearer = authorization != null && authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length());
        byte[] offered = authorization != null && bearer
                ? authorization.substring(SCHEME.length()).strip().getBytes(UTF_8)
                : new byte[0];
        if (tokens.stream().noneMatch(token -> MessageDigest.isEqual(offered, token))) {
            throw new SidekeyException(
                    ErrorCode.UNAUTHORIZED,
                    "Send one of http.admin_tokens as 'Authorization: Bearer TOKEN'. Commands take it from SIDEKEY_TOKEN.");
        }
    }

    private static boolean isLocal(String host) {
        return host.equals("localhost")
                || (InetAddresses.isUriInetAddress(host)
                        && InetAddresses.forUriString(host).isLoopbackAddress());
    }
}
