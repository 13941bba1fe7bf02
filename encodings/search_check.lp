% What the rules of a policy can do. A rule that does it in no answer set is at fault.
%
%   clingo situations.lp search_check.lp instances/search.lp --enum-mode=brave --opt-mode=ignore
%
% Input, of world 0
%   named(R,N)         R is a branch or an instance of the rule N
%   opposed(K,L,M)     K numbers the pair of conflicting conclusions L and M
% Output
%   can(apply(N))      the conditions of N hold, and no exception does
%   can(win(N))        N is in the grounded model
%   can(conflict(K))   there are arguments for both L and M, and neither is defeated

can(apply(N)) :- named(R,N), applies(0,R).
can(win(N)) :- named(R,N), accepted(0,R).
can(conflict(K)) :- opposed(K,L,M), possible(0,L), possible(0,M).

#show can/1.
#defined named/2. #defined opposed/3. #defined applies/2. #defined accepted/2. #defined possible/2.
