% Rule 1 conflicts with the feedback, rule 2, and is narrowed to rule 3.
explain.
before(t,1). feedback(t,2). after(t,(2;3)).
conflict(1,2).
gap(t,feedback,3).
