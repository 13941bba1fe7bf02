% What the rules of a policy can do. A rule that does it in no answer set is at fault.
%
%   clingo situations.lp search_check.lp instances/search.lp --enum-mode=brave --opt-mode=ignore
%   => can(apply(r1)) can(win(r1))
%
% Input, of world 0
%   named(R,N)         R is a branch or an instance of the rule N
%   case(R,N)          R is also part of the row of a table, or the case of a chain, N
%   matches(N)         the conditions of that row hold, whatever the rows before it
%   against(R,S,N)     R, of the rule N, is not meant to lose to S
% Output
%   can(match(N))      the conditions of the row N hold
%   can(apply(N))      the conditions of N hold, and no exception does
%   can(win(N))        N is in the grounded model
%   can(lose(N))       N applies, and loses to such a rule

can(apply(N)) :- named(R,N), applies(0,R).
can(apply(N)) :- case(R,N), applies(0,R).
can(match(N)) :- matches(N).
can(win(N)) :- named(R,N), accepted(0,R).
can(lose(N)) :- against(R,S,N), applies(0,R), accepted(0,S).

#show can/1.
#defined named/2. #defined applies/2. #defined accepted/2.
#defined against/3. #defined case/2. #defined matches/1.
