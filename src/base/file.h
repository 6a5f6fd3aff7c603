// Files and folders. Errors name the path.
#ifndef GALVAN_BASE_FILE_H
#define GALVAN_BASE_FILE_H

#include "galvan/status.h"

// Returns NOT_FOUND if there is no such file, and OUT_OF_RANGE if it has more than `limit` bytes.
galvan_status_t gv_file_read(const char* path, size_t limit, galvan_blob_t* out_contents);

// Writes a file that only this user can read. It replaces any old one, and has no temporary
// name for a killed process to leave behind, so others can see it unfinished.
galvan_status_t gv_file_write(const char* path, const void* data, size_t size);

// Makes the folder and its parents, for this user alone.
galvan_status_t gv_directory_create(const char* path);

// Makes a new, private folder under TMPDIR or /tmp.
galvan_status_t gv_directory_create_temporary(galvan_blob_t* out_path);

// Removes a folder of plain files, as far as it can.
void gv_directory_remove(const char* path);

galvan_status_t gv_path_join(const char* directory, const char* name, galvan_blob_t* out_path);

#endif  // GALVAN_BASE_FILE_H
