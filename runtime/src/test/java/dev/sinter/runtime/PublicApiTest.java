package dev.sinter.runtime;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What users can see must stay as it is, so it must not show anything that is free to change. */
class PublicApiTest {
    static List<Class<?>> publicTypes() throws IOException, URISyntaxException, ClassNotFoundException {
        List<Class<?>> types = new ArrayList<>();
        try (Stream<Path> files = Files.list(
                Path.of(Store.class.getResource("Store.class").toURI()).getParent())) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                Class<?> type = Class.forName(
                        "dev.sinter.runtime." + file.getFileName().toString().replace(".class", ""));
                if (isVisible(type)) {
                    types.add(type);
                }
            }
        }
        return types;
    }

    private static boolean isVisible(Class<?> type) {
        return Modifier.isPublic(type.getModifiers())
                && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
    }

    @ParameterizedTest
    @MethodSource("publicTypes")
    void cannotBeExtended(Class<?> type) {
        assertThat(Modifier.isFinal(type.getModifiers())
                        || type.isSealed()
                        || type.isAnnotationPresent(FunctionalInterface.class))
                .isTrue();
    }

    @ParameterizedTest
    @MethodSource("publicTypes")
    void namesNoInternalType(Class<?> type) {
        Stream<String> signatures = Stream.of(
                        Stream.of(type.getGenericInterfaces()).map(Type::getTypeName),
                        Stream.of(String.valueOf(type.getGenericSuperclass())),
                        Stream.of(type.getConstructors()).map(Constructor::toGenericString),
                        Stream.of(type.getMethods()).map(Method::toGenericString),
                        Stream.of(type.getFields()).map(Field::toGenericString))
                .flatMap(stream -> stream);
        assertThat(signatures)
                .allSatisfy(
                        signature -> assertThat(signature).doesNotContainPattern("dev\\.sinter\\.(?!runtime\\.[A-Z])"));
    }
}
