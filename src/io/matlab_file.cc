#include "io/matlab_file.h"

#include <matio.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <map>

#include "io/arrays.h"
#include "io/hdf5_file.h"
#include "io/size_limits.h"

namespace farstep::internal {
namespace {

constexpr int kDeepestStructure = 8;

using Variable = std::unique_ptr<matvar_t, decltype(&Mat_VarFree)>;

// matio may report success on a damaged file, and tell the truth only to its log.
class MatlabFile {
 public:
  explicit MatlabFile(std::string path) : path_(std::move(path)) {
    Complained() = false;
    Mat_LogInitFunc("farstep", [](int, char*) { Complained() = true; });
    file_.reset(Mat_Open(path_.c_str(), MAT_ACC_RDONLY));
    if (!file_) RefuseDamaged(path_, "it cannot be opened as a MATLAB file");
  }

  [[nodiscard]] bool IsVersion4() const { return Mat_GetVersion(file_.get()) == MAT_FT_MAT4; }
  Variable NextWithoutData() { return Checked(Mat_VarReadNextInfo(file_.get())); }
  Variable Read(const std::string& name) { return Checked(Mat_VarRead(file_.get(), name.c_str())); }

 private:
  static bool& Complained() {
    static bool complained = false;
    return complained;
  }
  Variable Checked(matvar_t* read) const {
    Variable variable(read, &Mat_VarFree);
    if (Complained()) RefuseDamaged(path_, "a variable in it cannot be read");
    return variable;
  }

  std::unique_lock<std::mutex> lock_ = LockHdf5();
  std::string path_;
  std::unique_ptr<mat_t, decltype(&Mat_Close)> file_{nullptr, &Mat_Close};
};

// A variable's name, and the fields that lead down from it.
using Route = std::vector<std::string>;

template <class Stored>
void Convert(const matvar_t& matrix, std::vector<double>& numbers) {
  const std::span stored(static_cast<const Stored*>(matrix.data), matrix.nbytes / sizeof(Stored));
  numbers.assign(stored.begin(), stored.end());
}

void ConvertAny(const matvar_t& matrix, std::vector<double>& numbers) {
  static const std::map<matio_types, decltype(&Convert<double>)> converters = {
      {MAT_T_DOUBLE, Convert<double>},      {MAT_T_SINGLE, Convert<float>},
      {MAT_T_INT8, Convert<std::int8_t>},   {MAT_T_UINT8, Convert<std::uint8_t>},
      {MAT_T_INT16, Convert<std::int16_t>}, {MAT_T_UINT16, Convert<std::uint16_t>},
      {MAT_T_INT32, Convert<std::int32_t>}, {MAT_T_UINT32, Convert<std::uint32_t>},
      {MAT_T_INT64, Convert<std::int64_t>}, {MAT_T_UINT64, Convert<std::uint64_t>}};
  const auto converter = converters.find(matrix.data_type);
  if (converter != converters.end() && matrix.data != nullptr) converter->second(matrix, numbers);
}

std::span<const double> ReadNumbers(const std::string& path, const Route& route, std::size_t rows,
                                    std::size_t width, std::vector<double>& storage) {
  CheckValueCount(path, rows, width);
  CheckExpansion(path, std::filesystem::file_size(path), rows * width * sizeof(double));
  MatlabFile file(path);
  const Variable variable = file.Read(route[0]);
  matvar_t* matrix = variable.get();
  for (std::size_t i = 1; i < route.size() && matrix != nullptr; ++i)
    matrix = Mat_VarGetStructFieldByName(matrix, route[i].c_str(), 0);
  if (matrix != nullptr) ConvertAny(*matrix, storage);
  if (storage.size() != rows * width)
    RefuseDamaged(path, fmt::format("{} lacks some of its numbers", Quoted(route[0])));
  return storage;
}

class Listing {
 public:
  explicit Listing(const std::string& path) : header_{.file = path} {
    MatlabFile file(path);
    std::size_t version4_bytes = 0;
    while (const Variable variable = file.NextWithoutData()) {
      if (variable->name == nullptr || variable->dims == nullptr) continue;
      Add(*variable, {variable->name});
      if (file.IsVersion4()) version4_bytes += StoredBytes(*variable);
    }
    if (arrays_.empty() && header_.unreadable.empty()) RefuseDamaged(path, "it holds no variables");
    if (file.IsVersion4() && version4_bytes != std::filesystem::file_size(path)) {
      RefuseDamaged(path, "its length is not that of its variables");
    }
  }

  // MATLAB users put time along either axis. It is the length that most arrays share, or the
  // longer.
  std::unique_ptr<Source> Oriented() && {
    std::map<std::size_t, std::size_t> arrays_of_length;
    for (const Array& array : arrays_) {
      for (const std::size_t length : {array.rows, array.width})
        arrays_of_length[length] += length > 1 ? 1 : 0;
    }
    const auto merit = [&](std::size_t length, std::size_t other) {
      const bool plausible = length > 1 && 4 * length > other;
      return std::tuple(plausible, arrays_of_length[length], length);
    };
    for (Array& array : arrays_) {
      if (merit(array.width, array.rows) > merit(array.rows, array.width)) {
        std::swap(array.rows, array.width);
        std::swap(array.row_stride, array.column_stride);
      }
    }
    return SourceOfArrays(std::move(header_), std::move(arrays_));
  }

 private:
  static std::size_t StoredBytes(const matvar_t& matrix) {
    constexpr std::size_t kHeaderBytes = 20;
    return kHeaderBytes + std::strlen(matrix.name) + 1 +
           (matrix.dims[0] * matrix.dims[1] * Mat_SizeOf(matrix.data_type) *
            (matrix.isComplex != 0 ? 2 : 1));
  }

  void Add(matvar_t& variable,
           const Route& route) {  // NOLINT(misc-no-recursion): its depth is bounded.
    std::string name = route[0];
    for (std::size_t i = 1; i < route.size(); ++i) name.append(".").append(route[i]);
    const bool flat = variable.rank == 2 && variable.dims != nullptr;
    if (variable.class_type == MAT_C_STRUCT && flat && variable.dims[0] * variable.dims[1] == 1 &&
        route.size() < kDeepestStructure) {
      for (char* const field :
           std::span(Mat_VarGetStructFieldnames(&variable), Mat_VarGetNumberOfFields(&variable))) {
        matvar_t* const value =
            field == nullptr ? nullptr : Mat_VarGetStructFieldByName(&variable, field, 0);
        if (value == nullptr) continue;
        Route deeper = route;
        deeper.emplace_back(field);
        Add(*value, deeper);
      }
    } else if (variable.class_type < MAT_C_DOUBLE || variable.class_type > MAT_C_UINT64 ||
               variable.isComplex != 0) {
      header_.unreadable.push_back({.name = name,
                                    .reason = "is text, complex, sparse, a cell array, a table or "
                                              "another object (save it as a plain matrix)"});
    } else if (!flat) {
      header_.unreadable.push_back({.name = name, .reason = std::string(kTooManyAxes)});
    } else if (const std::size_t rows = variable.dims[0], width = variable.dims[1];
               rows > 0 && width > 0) {
      arrays_.push_back(
          {.name = name,
           .rows = rows,
           .width = width,
           .column_stride = rows,
           .read = [path = header_.file, route, rows, width](std::vector<double>& storage) {
             return ReadNumbers(path, route, rows, width, storage);
           }});
    }
  }

  Header header_;
  std::vector<Array> arrays_;
};

}  // namespace

std::unique_ptr<Source> OpenMatlab(const std::string& path) { return Listing(path).Oriented(); }

}  // namespace farstep::internal
