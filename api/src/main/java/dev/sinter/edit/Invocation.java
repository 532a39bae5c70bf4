package dev.sinter.edit;

/**
 * One run of one plugin.
 *
 * @param isLast whether no other plugin follows
 */
public record Invocation(Object plugin, Workbench bench, char level, boolean isLast, Conversation user) {}
