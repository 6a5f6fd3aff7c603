// Running a checked dispatch on all of a device's threads, as sanitizer/crew.h describes.
#ifndef GALVAN_DRIVERS_CPU_CREW_H
#define GALVAN_DRIVERS_CPU_CREW_H

#include "drivers/cpu/task.h"

// Takes all of the task's units if that works, and otherwise none.
galvan_status_t gv_cpu_try_crew(gv_cpu_queue_t* queue, gv_cpu_task_t* task);

#endif  // GALVAN_DRIVERS_CPU_CREW_H
