#include "host/jit/file.h"

tt_path tt_path_in(const tt_path *folder, const char *name, const char *ending)
{
    tt_path path;
    if (snprintf(path.text, sizeof path.text, "%s/%s%s", folder->text, name, ending) >= PATH_MAX)
        path.text[0] = '\0';
    return path;
}

bool tt_file_read(const char *path, tt_text *bytes)
{
    FILE *file = fopen(path, "rbe");
    if (!file)
        return false;
    char block[BUFSIZ];
    while (!feof(file) && !ferror(file))
        tt_text_add_bytes(bytes, block, fread(block, 1, sizeof block, file));
    const bool whole = !ferror(file) && !bytes->failed;
    fclose(file);
    return whole;
}

bool tt_file_write(const char *path, const char *bytes, size_t count)
{
    FILE *file = fopen(path, "wbe");
    if (!file)
        return false;
    const bool whole = fwrite(bytes, 1, count, file) == count;
    return fclose(file) == 0 && whole;
}
