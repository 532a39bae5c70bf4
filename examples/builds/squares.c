// A Lua module, which Emscripten's loader opens as a shared library.
#include <lauxlib.h>

static int calls;

static int square(lua_State *state) {
    lua_Integer x = luaL_checkinteger(state, 1);
    lua_pushfstring(state, "%I in call %d", x * x, ++calls);
    return 1;
}

static const luaL_Reg functions[] = {{"square", square}, {NULL, NULL}};

int luaopen_squares(lua_State *state) {
    luaL_newlib(state, functions);
    return 1;
}
