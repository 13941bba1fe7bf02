% Rule 1 conflicts with the feedback, rule 2, and is narrowed to rule 3.
% Expect: witness(t,inclusion,foreign,3,3) witness(t,weak_inclusion,foreign,3,3) witness(t,inclusion_s3,beyond_feedback,3,3) witness(t,relevance,replaced,1,3)
explain.
before(t,1). feedback(t,2). after(t,(2;3)).
conflict(1,2).
gap(t,feedback,3).
