farstep_library(rl USES fit systems export)
