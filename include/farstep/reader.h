// How formats that the library cannot read reach its loader: Parquet, ULog and ROS bags. The Python
// package has a reader for them.
#ifndef FARSTEP_READER_H_
#define FARSTEP_READER_H_

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace farstep {

struct ReaderColumn {
  std::string name;
  // Gives a number for each row, and NaN for a blank. It is called only for selected columns.
  std::function<std::vector<double>()> numbers;
  std::vector<std::string> text;  // In place of `numbers`.
};

struct ReaderTable {
  // Empty if the file is one table. Topics are joined on time, and unselected ones are passed over.
  std::string topic;
  std::size_t rows = 0;
  std::vector<ReaderColumn> columns;
};

// It and the columns' functions are called on the thread that loads.
using Reader = std::function<std::vector<ReaderTable>(const std::string& file)>;

}  // namespace farstep

#endif  // FARSTEP_READER_H_
