package dev.sinter.edit;

import dev.sinter.plugin.Plugin;

/**
 * One run of one plugin.
 *
 * @param isLast whether no other plugin follows
 */
public record Invocation(Plugin plugin, Workbench bench, char level, boolean isLast, Conversation user) {}
