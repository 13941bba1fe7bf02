% Dropping rule 1 mends an old conflict, which pays for the new one with rule 2.
rival(1,1). rival(2,1).
new(1,1). new(2,1).
old(1,3,1).
