package dev.sinter.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sinter.api.LinkSession;
import dev.sinter.machine.MachinePass;
import dev.sinter.plugin.Plugin;
import dev.sinter.runtime.Store;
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
        for (Class<?> member : List.of(Store.class, LinkSession.class, Plugin.class, MachinePass.class)) {
            Path folder = Path.of(member.getResource(member.getSimpleName() + ".class")
                            .toURI())
                    .getParent();
            try (Stream<Path> files = Files.list(folder)) {
                for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                    types.add(Class.forName(member.getPackageName() + "."
                            + file.getFileName().toString().replace(".class", "")));
                }
            }
        }
        return types.stream().filter(PublicApiTest::isVisible).toList();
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
                .allSatisfy(signature -> assertThat(signature)
                        .doesNotContainPattern("dev\\.sinter\\.(?!(api|machine|plugin|runtime)\\.[A-Z])"));
    }
}
