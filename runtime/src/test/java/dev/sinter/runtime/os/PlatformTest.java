package dev.sinter.runtime.os;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sinter.runtime.os.Platform.Feature;
import java.util.EnumSet;
import org.junit.jupiter.api.Test;

class PlatformTest {
    @Test
    void otherSystemsAreRefused() {
        assertThatThrownBy(() -> Platform.requireSystem("Linux", "aarch64"))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageEndingWith("needs Linux on x86-64, and this is Linux on aarch64");
        assertThatThrownBy(() -> Platform.requireSystem("Windows 11", "amd64")).hasMessageContaining("Windows 11");
    }

    @Test
    void olderProcessorsAreToldWhatTheyLack() {
        assertThatThrownBy(() -> Platform.requireFeatures(EnumSet.complementOf(EnumSet.of(Feature.AVX2, Feature.BMI2))))
                .isInstanceOf(UnsupportedOperationException.class)
                .hasMessageEndingWith("needs an x86-64-v3 processor, and this one lacks [AVX2, BMI2]");
    }

    @Test
    void thisProcessorHasEverything() {
        assertThat(Platform.features()).containsExactly(Feature.values());
    }
}
