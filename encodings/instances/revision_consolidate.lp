% A chain of conflicts. The remainder keeps rule 3, which the incision would cut too.
method(remainder).
conflict(1,2). conflict(2,3).
