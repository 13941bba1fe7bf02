% A learner's rules: ring for a call, do not ring when busy, ring for the boss. It has not yet seen the boss call
% while busy, nor any call at night. The best situation has all four facts.
head(r1,ring).  body(r1,1,call).                    name(r1,r1). rank(r1,1).
head(r2,-ring). body(r2,1,call). body(r2,2,busy).   name(r2,r2). rank(r2,2).
head(r3,ring).  body(r3,1,call). body(r3,2,boss).   name(r3,r3). rank(r3,3).
under(r1,r3).

input(call; busy; boss; night).
option(I,(yes; no)) :- input(I).
gives(I,yes,I) :- input(I).
gives(I,no,-I) :- input(I).

unproved(r3,r2,10).
untried(r3,night,1).
