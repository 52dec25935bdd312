#include <fmt/core.h>
#include <hdf5.h>

#include "io/fixtures.h"

namespace farstep {
namespace {

struct DataSet {
  std::string name;
  std::vector<hsize_t> shape;
  Numbers values;  // With none, nothing is stored.
  bool boolean = false;
};

class Hdf5Test : public FolderTest {
 protected:
  std::string WriteSets(const std::vector<DataSet>& sets) {
    const hid_t file = H5Fcreate(Path("log.hdf5").c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, H5P_DEFAULT);
    const hid_t links = H5Pcreate(H5P_LINK_CREATE);
    H5Pset_create_intermediate_group(links, 1);
    // As h5py stores booleans.
    const hid_t boolean = H5Tenum_create(H5T_NATIVE_SCHAR);
    for (const signed char value : {'\0', '\1'})
      H5Tenum_insert(boolean, value == 0 ? "FALSE" : "TRUE", &value);
    for (const DataSet& set : sets) {
      const hid_t space =
          H5Screate_simple(static_cast<int>(set.shape.size()), set.shape.data(), nullptr);
      const hid_t stored =
          H5Dcreate2(file, set.name.c_str(), set.boolean ? boolean : H5T_IEEE_F32LE, space, links,
                     H5P_DEFAULT, H5P_DEFAULT);
      if (set.boolean) {
        const std::vector<signed char> flags(set.values.begin(), set.values.end());
        H5Dwrite(stored, boolean, H5S_ALL, H5S_ALL, H5P_DEFAULT, flags.data());
      } else if (!set.values.empty()) {
        H5Dwrite(stored, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, set.values.data());
      }
      for (const hid_t id : {stored, space}) H5Idec_ref(id);
    }
    for (const hid_t id : {boolean, links, file}) H5Idec_ref(id);
    return Path("log.hdf5");
  }
};

TEST_F(Hdf5Test, D4rlKeepsTerminationAndTimeOutApart) {
  const Dataset data = Load({WriteSets({{"observations", {4, 2}, {1, 2, 3, 4, 5, 6, 7, 8}},
                                        {"next_observations", {4, 2}, {3, 4, -1, -2, 7, 8, -3, -4}},
                                        {"actions", {4, 1}, {1, 2, 3, 4}},
                                        {"rewards", {4}, {5, 6, 7, 8}},
                                        {"terminals", {4}, {0, 1, 0, 0}, true},
                                        {"timeouts", {4}, {0, 0, 0, 1}, true}})},
                            {});
  ASSERT_EQ(RowCounts(data), (Sizes{3, 3}));
  EXPECT_TRUE(Same(data.episodes[1].states, {5, 6, 7, 8, -3, -4}));
  EXPECT_TRUE(Same(data.episodes[1].outputs, {7, 8, kNan}));
  EXPECT_EQ(data.episodes[0].ending, Ending::kTerminated);
  EXPECT_EQ(data.episodes[1].ending, Ending::kTimedOut);
  ExpectCutsAreCaught("log.hdf5", {}, 97);
}

TEST_F(Hdf5Test, MinariHasOneMoreObservation) {
  const Dataset data = Load({WriteSets({{"episode_0/observations", {3, 1}, {1, 2, 3}},
                                        {"episode_0/actions", {2, 1}, {4, 5}},
                                        {"episode_0/terminations", {2}, {0, 0}, true},
                                        {"episode_0/truncations", {2}, {0, 1}, true}})},
                            {});
  EXPECT_TRUE(Same(data.episodes[0].actions, {4, 5, kNan}));
  EXPECT_EQ(data.episodes[0].ending, Ending::kTimedOut);
}

TEST_F(Hdf5Test, RobomimicDemosComeInNaturalOrderWithoutImages) {
  std::vector<DataSet> sets = {{"mask/train", {1}, {0}}};
  for (const double demo : {10, 2}) {
    const std::string group = fmt::format("data/demo_{}/", demo);
    sets.insert(sets.end(), {{group + "obs/joint", {3}, {demo, 1, 2}},
                             {group + "obs/grip", {3}, {3, 4, 5}},
                             {group + "obs/image", {3, 4, 4}, {}},
                             {group + "actions", {3}, {6, 7, 8}},
                             {group + "dones", {3}, {0, 1, 1}}});
  }
  const Dataset data = Load({WriteSets(sets)}, {});
  ASSERT_EQ(EpisodeNames(data), (Names{"demo_2", "demo_10"}));
  EXPECT_EQ(data.schema.state, (Names{"obs/grip", "obs/joint"}));
  EXPECT_TRUE(Same(data.episodes[1].states, {3, 10, 4, 1, 5, 2}));
  EXPECT_TRUE(Refuses([&] { return Load({Path("")}, {.state = {"obs/image"}}); },
                      {"obs/image", "too many axes"}));
}

TEST_F(Hdf5Test, HugeDeclaredSizesAreRefusedUnread) {
  EXPECT_TRUE(Refuses([&] { return Load({WriteSets({{"x", {1ULL << 40}, {}}})}, {}); }, {"limit"}));
  EXPECT_TRUE(
      Refuses([&] { return Load({WriteSets({{"x", {1ULL << 30}, {}}})}, {}); }, {"expands"}));
}

}  // namespace
}  // namespace farstep
