// A framework's library is only a name for a build or a program to find. It brings in the SDK's.
typedef int galvan_framework_t;
