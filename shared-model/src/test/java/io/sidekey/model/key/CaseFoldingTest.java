package io.sidekey.model.key;

import static org.assertj.core.api.Assertions.assertThat;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.text.Normalizer2;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CaseFoldingTest {
    @Test
    void agreesWithIcuOnEveryCharacterThatTheJdkKnows() {
        assertThat(IntStream.rangeClosed(0, Character.MAX_CODE_POINT)
                        .filter(Character::isDefined)
                        .mapToObj(Character::toString)
                        .filter(text -> !CaseFolding.fold(text).equals(foldWithIcu(text))))
                .isEmpty();
    }

    @Test
    void composesBeforeItFolds() {
        assertThat(CaseFolding.fold("AME\u0301LIE")).isEqualTo("amélie");
        assertThat(CaseFolding.fold("STRAẞE")).isEqualTo("straße");
    }

    @Test
    void keepsEveryMarkOfAVeryLongRun() {
        String marks = "\u0316\u0305".repeat(200_000);

        assertThat(CaseFolding.fold("X" + marks)).startsWith("x").hasSize(marks.length() + 1);
    }

    private static String foldWithIcu(String text) {
        StringBuilder folded = new StringBuilder();
        Normalizer2.getNFCInstance()
                .normalize(text)
                .codePoints()
                .forEach(character -> folded.appendCodePoint(UCharacter.foldCase(character, true)));
        return folded.toString();
    }
}
