#include "commands/compile/checks.h"

#include <stdio.h>
#include <string.h>

#include "launch/results.h"
#include "support/memory.h"
#include "support/messages.h"

static bool was_reported(const cli_job_t* jobs, size_t count, const char* line) {
  for (size_t i = 0; i < count; ++i) {
    if (jobs[i].error && strstr(galvan_status_message(jobs[i].error), line)) return true;
  }
  return false;
}

// An error is its own line and those up to the next error's. Returns whether any was new.
static bool report_new(const cli_job_t* earlier, size_t count, galvan_status_t error) {
  const char* message = galvan_status_message(error);
  bool has_news = false, is_new = false;
  for (const char* at = message; *at; at += *at == '\n') {
    char* line = cli_copy_text(at, strcspn(at, "\n"));
    bool is_error = strstr(line, ": error: ");
    if (is_error || at == message) is_new = !was_reported(earlier, count, line);
    if (is_new && at == message && !strstr(message, ": error: ")) fputs("galvan: error: ", stderr);
    if (is_new) cli_note(line);
    has_news |= is_new;
    at += strlen(line);
    cli_free(line);
  }
  return has_news;
}

galvan_status_t cli_checks_warn(const cli_job_t* jobs, size_t count, const char* sarif) {
  galvan_findings_t** lists = (galvan_findings_t**)cli_allocate(count, sizeof(void*));
  for (size_t i = 0; i < count; ++i) {
    lists[i] = jobs[i].warnings;
    for (size_t j = 0; j < galvan_findings_count(lists[i]); ++j) {
      fputs(galvan_findings_at(lists[i], j)->text, stderr);
    }
  }
  galvan_status_t status = cli_write_sarif(sarif, lists, count);
  for (size_t i = 0; i < count; ++i) galvan_findings_release(lists[i]);
  return status;
}

size_t cli_checks_settle(cli_job_t* jobs, size_t count) {
  size_t kept = 0;
  for (size_t i = 0; i < count; ++i) {
    cli_job_t job = jobs[i];
    if (job.is_check && !(job.error && report_new(jobs, kept, job.error))) {
      galvan_status_free(job.error);
      continue;
    }
    if (job.is_check) fprintf(stderr, "failed: %s, outside its kernels\n", job.file);
    jobs[kept++] = job;
  }
  return kept;
}
