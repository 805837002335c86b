# In order of dependency. Only ops, model and train see LibTorch.
foreach(layer base text vision hub project curves data import scores curate export remote ops model train demo)
    add_subdirectory(${layer})
endforeach()
