#include <cstdlib>

#include "owner.h"

extern "C" owner_instance *make_owner() {
    owner_instance *owner;
    if (owner_instantiate(&owner, nullptr) != SINTER_OK) {
        std::abort();
    }
    return owner;
}
