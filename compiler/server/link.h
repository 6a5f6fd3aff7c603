// Linking a kernel's object into what the system's loader takes, in memory.
#ifndef GALVAN_COMPILER_SERVER_LINK_H
#define GALVAN_COMPILER_SERVER_LINK_H

#include "galvan/status.h"

// Gives a shared object or a dynamic library, as suits `triple`. A process can call it once.
galvan_status_t gv_link(const galvan_blob_t* object, const char* triple, galvan_blob_t* out_shared);

#endif  // GALVAN_COMPILER_SERVER_LINK_H
