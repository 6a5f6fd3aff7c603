// galvan run
#include <string.h>

#include "commands.h"
#include "launch.h"
#include "support.h"

galvan_status_t cli_run_check(const cli_options_t* options) {
  if (strchr(options->operands.items[1], '=')) {
    return cli_invalid("the kernel's name must come before '%s'", options->operands.items[1]);
  }
  if (options->threads.is_set == options->groups.is_set) {
    return cli_invalid("give either --threads or --groups");
  }
  galvan_size_t size = options->group_size.size;
  if (options->group_size.is_set && !(size.x && size.y && size.z)) {
    return cli_invalid("--group-size needs at least 1 thread in each dimension");
  }
  if (options->json && options->prints.count) {
    return cli_invalid("--json and --print cannot share standard output; use --save");
  }
  return NULL;
}

galvan_status_t cli_run(const cli_options_t* options) {
  cli_launch_t launch;
  galvan_status_t status = cli_launch_prepare(options, &launch);
  if (!status) status = cli_launch_run(&launch, 1, NULL);
  if (!status) status = cli_launch_report(&launch);
  if (!cli_leaves_work_running(status)) cli_launch_release(&launch);
  return status;
}
