// One small model of every kind, for the tests here and those of the Python package.
#ifndef FARSTEP_TESTS_EXPORT_KINDS_KINDS_H_
#define FARSTEP_TESTS_EXPORT_KINDS_KINDS_H_

#include <string>
#include <vector>

#include "farstep/data.h"
#include "farstep/model.h"

namespace farstep::internal {

struct Kind {
  std::string name;
  Dataset logs;
  Model model;
};

const std::vector<Kind>& EveryKind();

}  // namespace farstep::internal

#endif  // FARSTEP_TESTS_EXPORT_KINDS_KINDS_H_
