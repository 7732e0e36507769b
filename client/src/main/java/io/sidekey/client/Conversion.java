package io.sidekey.client;

import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.util.ClassUtil;
import java.lang.reflect.Array;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns a value of an entry into a component's type. Jackson does all but nested records and whole numbers. */
final class Conversion {
    /** PostgreSQL's limit for a numeric. Without one, 1e999999999 would take minutes to spell out. */
    private static final int WHOLE_DIGITS = 131_072;

    private static final Map<Class<?>, Function<BigDecimal, Object>> WHOLE_NUMBERS = Map.of(
            Byte.class, BigDecimal::byteValueExact,
            Short.class, BigDecimal::shortValueExact,
            Integer.class, BigDecimal::intValueExact,
            Long.class, BigDecimal::longValueExact,
            BigInteger.class, Conversion::bigInteger);

    private Conversion() {}

    static @Nullable Object convert(@Nullable Object value, JavaType type, Entry entry) {
        Class<?> raw = type.isPrimitive() ? ClassUtil.wrapperType(type.getRawClass()) : type.getRawClass();
        if (raw == Optional.class) {
            return Optional.ofNullable(convert(value, type.containedTypeOrUnknown(0), entry));
        }
        Function<BigDecimal, Object> exactly = WHOLE_NUMBERS.get(raw);
        if (exactly != null && value != null) {
            return exactly.apply(value instanceof BigDecimal number ? number : new BigDecimal(value.toString()));
        }
        if (value instanceof Map<?, ?> object && raw.isRecord()) {
            return RecordMapping.of(raw).fill(new NamedValues(List.of(object)), entry);
        }
        if (value instanceof Map<?, ?> object && raw == Map.class) {
            Map<@Nullable Object, @Nullable Object> members = new LinkedHashMap<>();
            object.forEach((name, member) -> members.put(
                    convert(name, type.getKeyType(), entry), convert(member, type.getContentType(), entry)));
            return Collections.unmodifiableMap(members);
        }
        if (value instanceof List<?> array && (raw == List.class || raw == Set.class)) {
            List<@Nullable Object> elements = new ArrayList<>();
            array.forEach(element -> elements.add(convert(element, type.getContentType(), entry)));
            return raw == List.class
                    ? Collections.unmodifiableList(elements)
                    : Collections.unmodifiableSet(new LinkedHashSet<>(elements));
        }
        if (value instanceof List<?> array && raw.isArray()) {
            Object elements = Array.newInstance(raw.getComponentType(), array.size());
            for (int i = 0; i < array.size(); i++) {
                Array.set(elements, i, convert(array.get(i), type.getContentType(), entry));
            }
            return elements;
        }
        return raw.isInstance(value) ? value : Json.MAPPER.convertValue(value, type);
    }

    private static BigInteger bigInteger(BigDecimal number) {
        if (Math.abs((long) number.scale()) > WHOLE_DIGITS) {
            throw new ArithmeticException("The exponent is too large");
        }
        return number.toBigIntegerExact();
    }
}
