farstep_library(train USES evaluate linear)
