// Running a submission's commands, on the calling thread and on as many others as they deserve.
#ifndef GALVAN_DRIVERS_CPU_EXECUTE_H
#define GALVAN_DRIVERS_CPU_EXECUTE_H

#include "drivers/cpu/device.h"

galvan_status_t gv_cpu_execute(gv_cpu_queue_t* queue, const galvan_backend_work_t* work);

#endif  // GALVAN_DRIVERS_CPU_EXECUTE_H
