#include "host/jit/module.h"

#include "host/jit/cache.h"
#include "host/jit/compiler.h"
#include "host/jit/entry.h"
#include "host/source.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <sys/utsname.h>

#define SYMBOL "tt_code"

typedef struct build {
    const char *flags;
    tt_poll poll;
    char *source; /* with all else that settles the machine code, so that it is the cache's key */
    char name[TT_CACHE_NAME_SIZE];
    tt_path cache, entry;
} build;

static tt_status write_source(const tt_kernel *kernel, build *b, tt_error *error)
{
    struct utsname system = {0};
    uname(&system); /* different machines may share a home folder */
    tt_text text = {0};
    tt_text_add(&text, "/* %s %s */\n#define TT_CODE " SYMBOL "\n", system.machine, b->flags);
    return tt_source_join(&text, kernel, "host/cpu/code.c", &b->source, error);
}

static tt_status open_entry(const build *b, tt_module *module, tt_error *error)
{
    if (!tt_cache_file_holds(b->entry.text, b->source))
        return tt_fail(error, TT_SYSTEM_ERROR, "cannot read %s back", b->entry.text);
    module->library = dlopen(b->entry.text, RTLD_NOW | RTLD_LOCAL);
    module->code = module->library ? dlsym(module->library, SYMBOL) : NULL;
    if (!module->code) {
        tt_error_write(error, (tt_place){0}, "cannot load the compiled model: %s", dlerror());
        tt_module_close(module);
        return TT_SYSTEM_ERROR;
    }
    tt_cache_keep(&b->entry);
    return TT_OK;
}

static tt_status compile_in(const tt_path *folder, const build *b, tt_error *error)
{
    tt_path library;
    TT_TRY(tt_compile(b->source, b->flags, folder, b->poll, &library, error));
    return tt_cache_file_make(library.text, b->source, b->entry.text, error);
}

static tt_status compile_and_open(const build *b, tt_module *module, tt_error *error)
{
    tt_path folder;
    tt_cache_prune(&b->cache);
    TT_TRY(tt_cache_make_folder(&b->cache, b->name, &folder, error));
    const tt_status status = compile_in(&folder, b, error);
    tt_cache_remove(&folder);
    return status == TT_OK ? open_entry(b, module, error) : status;
}

static tt_status load(build *b, tt_module *module, tt_error *error)
{
    tt_cache_file_name(b->source, b->name);
    TT_TRY(tt_cache_find(&b->cache, error));
    TT_TRY(tt_cache_check_runs(&b->cache, error));
    b->entry = tt_path_in(&b->cache, b->name, ".so");
    if (open_entry(b, module, NULL) == TT_OK)
        return TT_OK;

    /* Whoever held the lock has most likely built it. */
    tt_lock lock;
    TT_TRY(tt_cache_lock(&b->cache, b->name, b->poll, &lock, error));
    const tt_status status =
        open_entry(b, module, NULL) == TT_OK ? TT_OK : compile_and_open(b, module, error);
    tt_cache_unlock(&lock);
    return status;
}

tt_status tt_module_load(const tt_kernel *kernel, tt_isa isa, const tt_target *target,
                         tt_module *module, tt_error *error)
{
    *module = (tt_module){0};
    build b = {.flags = tt_compiler_flags[kernel->block][isa][target->precision],
               .poll = target->poll};
    TT_TRY(write_source(kernel, &b, error));
    const tt_status status = load(&b, module, error);
    free(b.source);
    return status;
}

void tt_module_close(tt_module *module)
{
    if (module->library)
        dlclose(module->library);
    *module = (tt_module){0};
}
