#include <matio.h>

#include <array>

#include "io/fixtures.h"

namespace farstep {
namespace {

matvar_t* Matrix(const char* name, std::array<std::size_t, 2> shape, Numbers by_column) {
  return Mat_VarCreate(name, MAT_C_DOUBLE, MAT_T_DOUBLE, 2, shape.data(), by_column.data(), 0);
}

class MatlabTest : public FolderTest {
 protected:
  std::string WriteVariables(mat_ft version, matio_compression compression,
                             const std::vector<matvar_t*>& variables) {
    mat_t* file = Mat_CreateVer(Path("log.mat").c_str(), nullptr, version);
    for (matvar_t* variable : variables) {
      Mat_VarWrite(file, variable, compression);
      Mat_VarFree(variable);
    }
    Mat_Close(file);
    return Path("log.mat");
  }
};

TEST_F(MatlabTest, EveryVersionIsReadAlongEitherAxisAndCheckedForCuts) {
  for (const auto& [version, compression] :
       {std::pair(MAT_FT_MAT4, MAT_COMPRESSION_NONE), std::pair(MAT_FT_MAT5, MAT_COMPRESSION_NONE),
        std::pair(MAT_FT_MAT5, MAT_COMPRESSION_ZLIB),
        std::pair(MAT_FT_MAT73, MAT_COMPRESSION_NONE)}) {
    SCOPED_TRACE(testing::Message() << "version " << version << ", compression " << compression);
    const Dataset data =
        Load({WriteVariables(version, compression,
                             {Matrix("Ts", {1, 1}, {0.25}), Matrix("x", {2, 3}, {1, 2, 3, 4, 5, 6}),
                              Matrix("u", {3, 1}, {7, 8, 9})})},
             {});
    EXPECT_TRUE(Same(data.episodes[0].states, {1, 2, 3, 4, 5, 6}));
    EXPECT_TRUE(Same(data.episodes[0].actions, {7, 8, 9}));
    EXPECT_EQ(data.schema.step, 0.25);
    ExpectCutsAreCaught("log.mat", XU(), version == MAT_FT_MAT73 ? 97 : 1);
  }
}

TEST_F(MatlabTest, FieldsOfAStructureAreArrays) {
  for (const mat_ft version : {MAT_FT_MAT5, MAT_FT_MAT73}) {
    std::array<std::size_t, 2> one = {1, 1};
    std::array<const char*, 2> fields = {"angle", "volts"};
    matvar_t* log = Mat_VarCreateStruct("log", 2, one.data(), fields.data(), 2);
    Mat_VarSetStructFieldByName(log, "angle", 0, Matrix(nullptr, {1, 3}, {1, 2, 3}));
    Mat_VarSetStructFieldByName(log, "volts", 0, Matrix(nullptr, {3, 1}, {4, 5, 6}));
    const Dataset data =
        Load({WriteVariables(version, MAT_COMPRESSION_ZLIB, {log})}, {.state = {"log.*"}});
    EXPECT_TRUE(Same(data.episodes[0].states, {1, 4, 2, 5, 3, 6}));
  }
}

}  // namespace
}  // namespace farstep
