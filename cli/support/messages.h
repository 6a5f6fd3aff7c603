// What the program tells the user.
#ifndef GALVAN_CLI_SUPPORT_MESSAGES_H
#define GALVAN_CLI_SUPPORT_MESSAGES_H

#include "galvan/device.h"

// An error in what the user gave.
#define cli_invalid(...) galvan_status_create(GALVAN_INVALID_ARGUMENT, __VA_ARGS__)

// A command that has explained its own failure returns this, which only sets the exit status.
#define cli_already_reported() galvan_status_create(GALVAN_CANCELLED, "%s", "")

// Writes `text` to standard error, and ends its last line.
void cli_note(const char* text);

// Writes an error to standard error, without freeing it.
void cli_report(galvan_status_t status);

// Whether two words are close enough for one to be a slip for the other.
bool cli_is_near(const char* typed, const char* word);

// The URI that opens this device in any run.
const char* cli_uri_of(const galvan_device_info_t* info);

#endif  // GALVAN_CLI_SUPPORT_MESSAGES_H
