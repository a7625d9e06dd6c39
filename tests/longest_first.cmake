# ctest reads this after it has learnt the test cases. It starts the costliest first, so that no core
# is left with a long one at the end.
foreach(case IN LISTS test_cli_cases test_emulated_cases test_solvers_cases test_threads_tsan_cases)
  if(case MATCHES "AsFarAsPublished|UpToEightDimensions|AtRandomMoments|Agreement|Strategy")
    set_tests_properties(${case} PROPERTIES COST 100)
  endif()
endforeach()
