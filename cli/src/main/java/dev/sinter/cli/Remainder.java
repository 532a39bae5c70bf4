package dev.sinter.cli;

import java.util.List;
import java.util.Stack;
import picocli.CommandLine.IParameterConsumer;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** Takes the rest of the command line, whatever it looks like. */
final class Remainder implements IParameterConsumer {
    @Override
    public void consumeParameters(Stack<String> arguments, ArgSpec option, CommandSpec command) {
        option.setValue(List.copyOf(arguments.reversed()));
        arguments.clear();
    }
}
