#pragma once

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

namespace lockstep::runner::runtime {

// Removes all that a directory holds, whatever its permissions, and follows no link.
inline void empty_directory(int parent, const char* name) {
  const int fd = openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  DIR* const directory = fd < 0 ? nullptr : fdopendir(fd);
  if (!directory) return;
  while (const dirent* entry = readdir(directory)) {
    if (std::strcmp(entry->d_name, ".") == 0 || std::strcmp(entry->d_name, "..") == 0) continue;
    if (unlinkat(fd, entry->d_name, 0) == 0) continue;
    fchmod(fd, 0700);
    if (unlinkat(fd, entry->d_name, 0) == 0) continue;
    fchmodat(fd, entry->d_name, 0700, AT_SYMLINK_NOFOLLOW);
    empty_directory(fd, entry->d_name);
    unlinkat(fd, entry->d_name, AT_REMOVEDIR);
  }
  closedir(directory);
}

}  // namespace lockstep::runner::runtime
