// The files of studies/, embedded when the library is built.
#ifndef FARSTEP_JOBS_STUDY_BUILT_IN_H_
#define FARSTEP_JOBS_STUDY_BUILT_IN_H_

#include <map>
#include <string_view>

namespace farstep::internal {

// Their text, by name.
const std::map<std::string_view, std::string_view>& BuiltInFiles();

}  // namespace farstep::internal

#endif  // FARSTEP_JOBS_STUDY_BUILT_IN_H_
