// `#include` finds what the library found when it read the source, and then the standard headers.
#include <llvm/Support/Path.h>

#include "frontend/hooks/hook.h"
#include "frontend/language/session.h"

namespace galvan {
namespace {

gv_frontend_file_t find_in_library(StringRef folder, StringRef name) {
  SmallString<128> path = folder;
  llvm::sys::path::append(path, name);
  llvm::sys::path::remove_dots(path, true);
  return gv_frontend_library_file(path.c_str());
}

}  // namespace

GV_REPLACE(OptionalFileEntryRef, look_up_file,
           "_ZN5clang12Preprocessor10LookupFileENS_14SourceLocationEN4llvm9StringRefEbNS_"
           "6detail21SearchDirIteratorImplILb1EEEPKNS_9FileEntryEPS6_PNS2_15SmallVectorImplIcEESD_"
           "PNS_9ModuleMap11KnownHeaderEPbSH_bbb",
           Preprocessor& preprocessor, SourceLocation location, StringRef name, bool is_angled) {
  Session& session = *Session::current;
  const SourceManager& sources = preprocessor.getSourceManager();
  StringRef includer = sources.getFilename(sources.getExpansionLoc(location));
  std::string quoted = (is_angled ? "<" + name + ">" : "\"" + name + "\"").str();
  gv_frontend_file_t file =
      is_in_library(sources, sources.getExpansionLoc(location))
          ? find_in_library(llvm::sys::path::parent_path(includer), name)
          : gv_frontend_included_file(session.input, includer.str().c_str(), quoted.c_str());
  if (!file.path) file = find_in_library(GV_LIBRARY_FOLDER "include", name);
  return session.add_file(file);
}

}  // namespace galvan
