package io.sidekey.client;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.sidekey.model.Limits;
import java.io.EOFException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON with exact numbers. One mapper spells values for conditions and documents alike, so that the two agree. */
final class Json {
    static final ObjectMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNumberLength(Limits.ROW_BYTES)
                            .maxNameLength(Limits.ROW_BYTES)
                            .build())
                    .build())
            .addModules(new Jdk8Module(), new JavaTimeModule(), Timestamps.module(), wholeNumbers())
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS, SerializationFeature.WRITE_DURATIONS_AS_TIMESTAMPS)
            .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
            .disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
            .enable(
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                    DeserializationFeature.FAIL_ON_NUMBERS_FOR_ENUMS)
            .build();

    private Json() {}

    /** Jackson takes every BigDecimal for a fraction, and would refuse it to a bean's int or to a Year. */
    private static SimpleModule wholeNumbers() {
        return new SimpleModule(Json.class.getName()).addSerializer(BigDecimal.class, new JsonSerializer<>() {
            @Override
            public void serialize(BigDecimal number, JsonGenerator out, SerializerProvider provider)
                    throws IOException {
                if (number.scale() == 0) {
                    out.writeNumber(number.toBigInteger());
                } else {
                    out.writeNumber(number);
                }
            }
        });
    }

    /** As the values that {@link Entry} describes. */
    static @Nullable Object read(byte[] json) throws IOException {
        try (JsonParser parser = MAPPER.createParser(json)) {
            if (parser.nextToken() == null) {
                throw new EOFException("The body is empty");
            }
            return value(parser);
        }
    }

    private static @Nullable Object value(JsonParser parser) throws IOException {
        JsonToken token = parser.currentToken();
        if (token == JsonToken.START_OBJECT) {
            Map<String, @Nullable Object> members = new LinkedHashMap<>();
            for (String name; (name = parser.nextFieldName()) != null; ) {
                parser.nextToken();
                members.put(name, value(parser));
            }
            return Collections.unmodifiableMap(members);
        }
        if (token == JsonToken.START_ARRAY) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (parser.nextToken() != JsonToken.END_ARRAY) {
                elements.add(value(parser));
            }
            return Collections.unmodifiableList(elements);
        }
        if (token.isNumeric()) {
            return number(parser.getText());
        }
        if (token.isBoolean()) {
            return parser.getBooleanValue();
        }
        return parser.getValueAsString();
    }

    /** An exponent beyond BigDecimal's stays text, so that one such row does not make its page unreadable. */
    private static Object number(String text) {
        try {
            return NumberInput.parseBigDecimal(text, /* useFastParser= */ true);
        } catch (NumberFormatException e) {
            return text;
        }
    }
}
