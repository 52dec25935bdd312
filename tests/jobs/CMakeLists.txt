farstep_test(jobs)
