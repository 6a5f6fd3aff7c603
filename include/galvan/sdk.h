// The SDK, with which programs that call Metal are built and run on Linux: docs/sdk.md.
#ifndef GALVAN_SDK_H
#define GALVAN_SDK_H

#include "galvan/status.h"

// Gives the SDK's folder, or returns UNAVAILABLE if it is not installed. Thread-safe.
GALVAN_API galvan_status_t galvan_sdk_directory(galvan_blob_t* out_path);

#endif  // GALVAN_SDK_H
