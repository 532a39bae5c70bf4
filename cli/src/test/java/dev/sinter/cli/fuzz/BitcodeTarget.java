package dev.sinter.cli.fuzz;

import dev.sinter.cli.Workspace;
import java.util.List;

final class BitcodeTarget implements Target {
    @Override
    public List<byte[]> seeds(Workspace here) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void consume(byte[] input) {
        throw new UnsupportedOperationException();
    }
}
