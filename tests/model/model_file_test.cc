#include <zlib.h>

#include <cstring>

#include "support/logs.h"

namespace farstep::internal {
namespace {

Model Sample(const Dataset& data) {
  const Form form{.hidden = {5, 3},
                  .activation = Activation::kSilu,
                  .linear_path = true,
                  .gaussian = true,
                  .hidden_state = 2,
                  .history = 2,
                  .corrector_hidden = {4},
                  .integrals = {{0, 5, 0.1}}};
  Ensemble ensemble = RandomModel(data, form, 2).ensemble();
  ensemble.schema.step = 0.01;
  ensemble.schema.time = "Zeit \xb5s";  // Not UTF-8.
  ensemble.schema.disturbance = {"b"};
  ensemble.independent = true;
  ensemble.bands = {{1, 2, Row(14, 0.5)}, {3, 2, Row(14, 0.25)}};
  return ToModel(ensemble);
}

TEST(ModelFileTest, KeepsEverything) {
  const Dataset data = MixedLogs();
  const Model model = Sample(data);
  const Model loaded = Model::FromBytes(model.ToBytes());
  EXPECT_EQ(loaded.schema(), model.schema());
  EXPECT_EQ(loaded.ToBytes(), model.ToBytes());
  for (const std::size_t past : {1, 3}) {
    const Forecast forecast = loaded.Predict(FirstWindow(data, past, 3));
    EXPECT_EQ(forecast.states, model.Predict(FirstWindow(data, past, 3)).states);
    EXPECT_DOUBLE_EQ(forecast.high[0], forecast.states[0] + (past == 1 ? 0.5 : 0.25));
    EXPECT_TRUE(std::isnan(forecast.low.back()));
  }
}

TEST(ModelFileTest, RefusesEveryCutAndEveryChangedByte) {
  const std::string bytes = Sample(MixedLogs()).ToBytes();
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    ASSERT_THAT([&] { (void)Model::FromBytes(bytes.substr(0, at), "arm.farstep"); },
                Refuses<std::runtime_error>("\"arm.farstep\" is damaged or cut off"));
    std::string changed = bytes;
    changed[at] ^= 1;
    ASSERT_THROW((void)Model::FromBytes(changed), std::runtime_error) << at;
  }
}

TEST(ModelFileTest, IsOfTheFirstVersionUnlessItHasDisturbances) {
  EXPECT_EQ(RandomModel(MixedLogs(), {}).ToBytes()[8], 1);
  EXPECT_EQ(Sample(MixedLogs()).ToBytes()[8], 2);
}

TEST(ModelFileTest, SaysToUpgradeForANewerVersion) {
  std::string bytes = Sample(MixedLogs()).ToBytes();
  bytes[8] = 9;
  EXPECT_THAT([&] { (void)Model::FromBytes(bytes); },
              Refuses<std::runtime_error>("format version 9"));
}

TEST(ModelFileTest, DamageUnderAValidChecksumIsRefusedOrHarmless) {
  const Dataset data = MixedLogs();
  const std::string bytes = Sample(data).ToBytes();
  Random random(0);
  int refused = 0;
  for (int trial = 0; trial < 2000; ++trial) {
    std::string changed = bytes;
    changed[16 + random.Below(900)] = "0123456789-e,[]{}\x7f"[random.Below(18)];
    const auto checksum = static_cast<std::uint32_t>(
        crc32_z(0, reinterpret_cast<const Bytef*>(changed.data()) + 16, changed.size() - 16));
    std::memcpy(&changed[12], &checksum, 4);
    try {
      EXPECT_EQ(Model::FromBytes(changed).Predict(FirstWindow(data, 3, 2)).states.size(), 14);
    } catch (const std::runtime_error&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace farstep::internal
