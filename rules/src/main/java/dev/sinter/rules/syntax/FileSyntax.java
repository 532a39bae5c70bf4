package dev.sinter.rules.syntax;

import java.util.List;

/** What one file declares, in order. */
public record FileSyntax(List<ComponentSyntax> components, List<RuleSyntax> rules) {}
