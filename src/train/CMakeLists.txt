farstep_library(train
                SOURCES batches.cc block_loss.cc defaults.cc finalists.cc fit.cc loss_weights.cc named.cc noise_trainer.cc
                        option_checks.cc partition.cc recipe.cc refit.cc run.cc search.cc
                        structure.cc tournament.cc trainer.cc validator.cc variants.cc work.cc
                USES evaluate linear)
