"""Writes the SDK's Objective-C headers and its classes' C code from the tables in sdk/api."""
