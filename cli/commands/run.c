// galvan run
#include <stdio.h>
#include <string.h>

#include "commands/commands.h"
#include "launch/launch.h"
#include "launch/results.h"
#include "support/files.h"
#include "support/messages.h"

galvan_status_t cli_run_check(const cli_options_t* options) {
  if (strchr(options->operands.items[1], '=')) {
    return cli_invalid("the kernel's name must come before '%s'", options->operands.items[1]);
  }
  if (options->threads.is_set && options->groups.is_set) {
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

// The sanitizer's errors are in the run's own status, so only its warnings are shown here.
static galvan_status_t report_findings(const cli_launch_t* launch) {
  galvan_findings_t* findings;
  GALVAN_TRY(galvan_device_take_findings(launch->device, &findings));
  for (size_t i = 0; i < galvan_findings_count(findings); ++i) {
    const galvan_finding_t* finding = galvan_findings_at(findings, i);
    if (finding->level == GALVAN_LEVEL_WARNING) fputs(finding->text, stderr);
  }
  galvan_status_t status = cli_write_sarif(launch->options->sarif, &findings, 1);
  galvan_findings_release(findings);
  return status;
}

static galvan_status_t run_once(cli_launch_t* launch) {
  galvan_status_t status = cli_launch_run(launch, 1, NULL);
  galvan_status_t reported = report_findings(launch);
  if (!status) return reported;
  if (reported) cli_report(reported);
  galvan_status_free(reported);
  return status;
}

// The sanitizer can tell the line of a fault that the hardware caught. A run that has read a pipe
// cannot be repeated.
static galvan_status_t locate_fault(const cli_options_t* options, galvan_status_t fault) {
  if (!strstr(galvan_status_message(fault), "try --sanitize") || cli_has_read_pipe()) return fault;
  cli_options_t checked = *options;
  checked.sanitize = true;
  cli_launch_t launch;
  galvan_status_t status = cli_launch_prepare(&checked, &launch);
  bool has_run = !status;
  if (has_run) status = cli_launch_run(&launch, 1, NULL);
  if (has_run && galvan_status_code(status) == GALVAN_KERNEL_FAULT) {
    fault = galvan_status_annotate(fault, "which finds:\n%s", galvan_status_message(status));
  }
  if (!cli_leaves_work_running(status)) cli_launch_release(&launch);
  galvan_status_free(status);
  return fault;
}

galvan_status_t cli_run(const cli_options_t* options) {
  cli_launch_t launch;
  galvan_status_t status = cli_launch_prepare(options, &launch);
  if (!status) status = run_once(&launch);
  if (!status) status = cli_launch_report(&launch);
  if (!cli_leaves_work_running(status)) cli_launch_release(&launch);
  return galvan_status_code(status) == GALVAN_KERNEL_FAULT ? locate_fault(options, status) : status;
}
