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
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What users can see must stay as it is, so it must be in the manual, and show nothing that is free to change. */
class PublicApiTest {
    /** By package, the page that has its table. */
    private static final Map<String, String> PAGES = Map.of(
            "dev.sinter.api", "library.md",
            "dev.sinter.machine", "probes.md",
            "dev.sinter.plugin", "plugins.md",
            "dev.sinter.runtime", "embedding.md");

    private static final String TABLE_HEADING = "| Type | What it is | Members |";
    private static final Pattern CODE = Pattern.compile("`([^`]+)`");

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

    @Test
    void theManualListsExactlyThePublicTypesAndMembers() throws Exception {
        Map<String, Set<String>> listed = new TreeMap<>();
        for (Map.Entry<String, String> page : PAGES.entrySet()) {
            readTable(page.getValue()).forEach((type, members) -> listed.put(page.getKey() + "." + type, members));
        }

        assertThat(listed)
                .containsExactlyInAnyOrderEntriesOf(publicTypes().stream()
                        .collect(Collectors.toMap(Class::getCanonicalName, PublicApiTest::membersOf)));
    }

    /** A type may have several rows, and a row several types. */
    private static Map<String, Set<String>> readTable(String page) throws IOException {
        List<String> rows = Files.readAllLines(Workspace.ROOT.resolve("docs").resolve(page)).stream()
                .dropWhile(line -> !line.equals(TABLE_HEADING))
                .takeWhile(line -> line.startsWith("|"))
                .toList();
        Map<String, Set<String>> members = new TreeMap<>();
        for (String row : rows) {
            String[] cells = row.split("\\|", -1);
            for (String type : codeIn(cells[1])) {
                members.computeIfAbsent(type, _ -> new TreeSet<>()).addAll(codeIn(cells[3]));
            }
        }
        return members;
    }

    private static List<String> codeIn(String cell) {
        return CODE.matcher(cell).results().map(span -> span.group(1)).toList();
    }

    /** Those that it adds to its superclasses', but for an enum's constants and the methods that every enum has. */
    private static Set<String> membersOf(Class<?> type) {
        Set<String> names = new TreeSet<>();
        for (Method method : type.getDeclaredMethods()) {
            if (Modifier.isPublic(method.getModifiers()) && !isInherited(method)) {
                names.add(method.getName());
            }
        }
        Stream.of(type.getFields())
                .filter(field -> !field.isEnumConstant())
                .forEach(field -> names.add(field.getName()));
        if (type.getConstructors().length > 0) {
            names.add("new");
        }
        if (type.isEnum()) {
            names.removeAll(Set.of("values", "valueOf"));
        }
        return names;
    }

    private static boolean isInherited(Method method) {
        Class<?> parent = method.getDeclaringClass().getSuperclass();
        return parent != null
                && Stream.of(parent.getMethods())
                        .anyMatch(other -> other.getName().equals(method.getName())
                                && Arrays.equals(other.getParameterTypes(), method.getParameterTypes()));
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
