// The study command.
#ifndef FARSTEP_STUDY_H_
#define FARSTEP_STUDY_H_

#include <functional>

namespace farstep {

struct StudyOptions {};

using Scheduler = std::function<void()>;

}  // namespace farstep

#endif  // FARSTEP_STUDY_H_
