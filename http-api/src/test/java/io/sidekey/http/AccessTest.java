package io.sidekey.http;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;

class AccessTest {
    private final Access open = new Access(List.of());
    private final Access guarded = new Access(List.of("first-token", "second-token"));

    @ParameterizedTest
    @ValueSource(strings = {"localhost", "LOCALHOST", "127.0.0.1", "[::1]"})
    void withNoTokenLoopbackNamesAreServed(String host) {
        assertThatCode(() -> open.check(host, null)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @ValueSource(strings = {"page.example", "127.0.0.1.page.example", "localhost.page.example", ""})
    void withNoTokenOtherNamesAreRefused(String host) {
        assertThatThrownBy(() -> open.check(host, null)).hasMessageContaining("answers only to localhost");
    }

    @ParameterizedTest
    @ValueSource(strings = {"Bearer first-token", "bearer second-token"})
    void anyConfiguredTokenIsServedUnderAnyName(String authorization) {
        assertThatCode(() -> guarded.check("sidekey.example", authorization)).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(strings = {"", "Bearer ", "Bearer first", "Bearer first-token2", "first-token"})
    void aMissingOrWrongTokenIsRefusedOnLoopbackToo(String authorization) {
        assertThatThrownBy(() -> guarded.check("localhost", authorization))
                .hasMessageContaining("Authorization: Bearer");
    }
}
