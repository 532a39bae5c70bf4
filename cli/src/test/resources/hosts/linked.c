/* Two modules in one program, with owner's instances made in another translation unit. */
#include <assert.h>

#include "owner.h"
#include "plugin.h"
#include "plugin.h"

owner_instance *make_owner(void);

int main(void) {
    owner_instance *owner = make_owner();
    plugin_instance *plugin;
    int32_t value;
    assert(owner_dispatch(owner, 8, &value) == SINTER_TRAP_UNINITIALIZED_ELEMENT);

    plugin_imports imports = {.import_env_memory = owner_memory(owner), .import_env_table = owner_table(owner)};
    assert(plugin_instantiate(&plugin, &imports) == SINTER_NOT_INSTANTIATED);
    sinter_print_trap(stdout, sinter_last_trap());
    imports.linked_to = owner_instance_base(owner);
    assert(plugin_instantiate(&plugin, &imports) == SINTER_OK);
    assert(sinter_memory_data(owner_memory(owner))[8] == 42);

    /* The owner's table still holds the plugin's function. */
    plugin_instance_free(plugin);
    assert(!owner_dispatch(owner, 8, &value) && value == 43);
    assert(owner_dispatch(owner, 65536, &value) == SINTER_TRAP_MEMORY_BOUNDS);
    sinter_print_trap(stdout, sinter_last_trap());
    owner_instance_free(owner);

    assert(plugin_instantiate(&plugin, NULL) == SINTER_OK);
    assert(!plugin_peek(plugin, 8, &value) && value == 42);
    assert(sinter_memory_size(plugin_instance_memory(plugin)) == 65536);
    plugin_instance_free(plugin);
}
