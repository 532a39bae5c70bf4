package dev.sinter.cli;

import dev.sinter.link.options.LinkArguments;
import java.util.Collection;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code sinter completion}. The script is made from the tables that the commands themselves parse by. */
@Command(name = "completion", description = "Print a script that completes commands and options in bash and zsh.")
final class CompletionCommand implements Commands.Action {
    private static final String SCRIPT = """
            # Completion for Sinter, from 'sinter completion'.
            _sinter_words() {
              case $1 in
            CASES  esac
            }

            _sinter() {
              local command=sinter word=${COMP_WORDS[COMP_CWORD]} commands options i=1
              case ${COMP_WORDS[0]} in
                *sinter-ld) command='sinter link' ;;
                *sinter-opt) command='sinter wasm-opt' ;;
              esac
              _sinter_words "$command"
              while [[ -n $commands ]] && ((i < COMP_CWORD)); do
                command+=" ${COMP_WORDS[i++]}" commands= options=
                _sinter_words "$command"
              done
              [[ $word == -* ]] && commands=$options
              COMPREPLY=($(compgen -W "$commands" -- "$word"))
            }

            [[ -n ${ZSH_VERSION-} ]] && autoload -Uz bashcompinit && bashcompinit
            complete -o default -F _sinter sinter sinter-ld sinter-opt
            """;

    @Override
    public int run(Console console) {
        StringBuilder cases = new StringBuilder();
        describe(new CommandLine(new Commands()), cases);
        console.print(SCRIPT.replace("CASES", cases));
        return Main.SUCCESS;
    }

    private static void describe(CommandLine command, StringBuilder cases) {
        cases.append("    '%s') commands='%s' options='%s' ;;\n"
                .formatted(
                        command.getCommandSpec().qualifiedName(),
                        String.join(" ", command.getSubcommands().keySet()),
                        String.join(" ", options(command))));
        command.getSubcommands().values().forEach(inner -> describe(inner, cases));
    }

    private static Collection<String> options(CommandLine command) {
        return switch (command.<Object>getCommand()) {
            case Commands.Link _ -> LinkArguments.flags();
            case Commands.WasmOpt _ -> WasmOptOption.carriedOut();
            default -> List.copyOf(command.getCommandSpec().optionsMap().keySet());
        };
    }
}
