farstep_library(model
                SOURCES adjoint.cc bands.cc dynamics.cc ensemble.cc model.cc model_file.cc rollout.cc
                        stepper.cc tracker.cc
                USES data nn PRIVATE nlohmann_json::nlohmann_json ZLIB::ZLIB)
