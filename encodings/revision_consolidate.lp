% Which rules to drop so that no conflict is left. Consistency is pairwise, so the kernels of a base are the edges of
% its conflict graph, and its remainders are the maximal independent sets.
%
%   clingo revision_consolidate.lp instances/revision_consolidate.lp
%   => dropped(2)
%
% In:   method(M)         remainder or incision
%       conflict(A,B)     with A <= B. Rules are numbered from the most entrenched down.
%       firm(R)           R is never dropped
% Out:  dropped(R)

% Partial meet: select the remainder that is best in the order of entrenchment.
beats(A,B) :- method(remainder), conflict(A,B), A < B, not firm(B), not dropped(A).

% Kernel: the incision cuts the rivals of firm rules, such as the feedback. Of every kernel that is left it cuts the less
% entrenched rule, even if the other is cut as well.
ousted(B)  :- conflict(A,B), firm(A), not firm(B).
beats(A,B) :- method(incision), conflict(A,B), A < B, not firm(B), not ousted(A).

% A rule that conflicts with itself is a kernel of its own, and in no remainder.
beats(A,A) :- conflict(A,A), not firm(A).

dropped(B) :- beats(_,B).

#defined conflict/2. #defined firm/1.
#show dropped/1.
