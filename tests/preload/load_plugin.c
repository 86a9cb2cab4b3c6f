// usage: load_plugin FILE
// A C program, with no C++ runtime of its own, that runs the plug-in's try_operators.
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv)
{
    void *const plugin = argc == 2 ? dlopen(argv[1], RTLD_NOW | RTLD_LOCAL) : NULL;
    const union {
        void *address;
        int (*call)(void);
    } entry = {plugin != NULL ? dlsym(plugin, "try_operators") : NULL};
    return entry.call != NULL ? entry.call() : 1;
}
