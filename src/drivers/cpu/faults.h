// Surviving kernels: signal handlers that end a kernel, and pass every other signal to the host's.
#ifndef GALVAN_DRIVERS_CPU_FAULTS_H
#define GALVAN_DRIVERS_CPU_FAULTS_H

#include <signal.h>

#include "drivers/cpu/worker.h"

// What the watchdog sends. Kernels never raise it, and ThreadSanitizer does not hold it back.
#define GV_CPU_INTERRUPT SIGSYS

// Puts the handlers in place, or back in place if the host has installed its own since.
void gv_cpu_faults_install(void);

// As above, but looks at one signal to see whether there is anything to do.
void gv_cpu_faults_refresh(void);

// Until it is detached, a fault in this thread while `worker` is running makes the kernel's entry
// point return, with `worker->fault_signal` set.
galvan_status_t gv_cpu_faults_attach(gv_cpu_worker_t* worker);
void gv_cpu_faults_detach(void);

#endif  // GALVAN_DRIVERS_CPU_FAULTS_H
