// The sanitizer's findings. A host may ignore a command buffer's error, so each finding is printed
// once, goes to the file that GALVAN_SARIF names, and fails the process if it is an error.
#include "metal/device.h"
#include "runtime/names.h"

enum { EXIT_WAIT_SECONDS = 10 };

static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
static rt_names_t seen;
static SDK_LIST(galvan_findings_t*) lists;  // Those that had something new.
static size_t error_count;
static NSString* sarif_path;
static pid_t process;

// It is written each time, because a host may abort at the error.
static void write_sarif(void) {
  if (!sarif_path) return;
  galvan_blob_t json;
  mtl_check(galvan_findings_write_sarif(lists.items, lists.count, &json), "GALVAN_SARIF");
  id error = nil;
  ns_file_write(&(NSData){NULL, json.data, json.size}, sarif_path, &error);
  SDK_REQUIRE(!error, "GALVAN_SARIF: %s", ns_text(ns_error_text(error)));
  galvan_blob_free(&json);
}

static bool is_new(const galvan_finding_t* finding) {
  const galvan_finding_site_t* site = finding->site;
  char* key = sdk_format("%d %d %u %u %s %s %s", finding->kind, finding->level, site->line,
                         finding->other ? finding->other->line : 0, finding->kernel,
                         finding->parameter, site->file);
  bool is_known = rt_names_find(&seen, key);
  rt_names_add(&seen, key, NULL);
  free(key);
  return !is_known;
}

bool mtl_findings_report(void) {
  pthread_mutex_lock(&mutex);
  galvan_findings_t* findings;
  mtl_check(galvan_device_take_findings(mtl_device->device, &findings), "the sanitizer");
  bool has_news = false;
  const galvan_finding_t* finding;
  for (size_t i = 0; (finding = galvan_findings_at(findings, i)); i++) {
    if (!is_new(finding)) continue;
    has_news = true;
    error_count += finding->level == GALVAN_LEVEL_ERROR;
    fputs(finding->text, stderr);
  }
  if (has_news) {
    SDK_APPEND(lists, findings);
    write_sarif();
  } else {
    galvan_findings_release(findings);
  }
  bool has_errors = error_count > 0;
  pthread_mutex_unlock(&mutex);
  return has_errors;
}

static void end_process(int exit_status, void* unused) {
  (void)unused;
  if (getpid() != process) return;
  galvan_status_free(galvan_device_finish(mtl_device->device, EXIT_WAIT_SECONDS * NSEC_PER_SEC));
  if (!mtl_findings_report() || exit_status) return;
  fprintf(stderr, "galvan: error: the sanitizer found %zu error%s\n", error_count,
          error_count == 1 ? "" : "s");
  fflush(NULL);
  _exit(EXIT_FAILURE);
}

void mtl_findings_begin(void) {
  void* pool = objc_autoreleasePoolPush();
  const char* path = getenv("GALVAN_SARIF");
  if (path && *path) sarif_path = objc_retain(ns_url(ns_string(path))->path);
  write_sarif();
  objc_autoreleasePoolPop(pool);
  process = getpid();
  on_exit(end_process, NULL);
}
