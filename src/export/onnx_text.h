// Prints a function of a program in ONNX's text syntax.
#ifndef FARSTEP_EXPORT_ONNX_TEXT_H_
#define FARSTEP_EXPORT_ONNX_TEXT_H_

#include <string>

#include "export/program.h"
#include "model/ensemble.h"

namespace farstep::internal {

// Inputs and outputs are double[batch, size], and empty ones are left out. The model gives the
// metadata.
std::string OnnxText(const Function& function, const Ensemble& model);

}  // namespace farstep::internal

#endif  // FARSTEP_EXPORT_ONNX_TEXT_H_
