farstep_library(control USES fit systems export)
