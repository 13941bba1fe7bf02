% Situations in which a piece of advice breaks a postulate. World 0 is the policy before it, and world 1 after.
%
%   clingo situations.lp search_advice.lp instances/search.lp
%
% Input
%   advised(P,H)       the literal P holds where the advice's conditions for the conclusion H do
%   conclusion(L)      L is the head of a rule in either world
%   opposed(K,L,M)     L and M conflict
% Output
%   can(P)             this situation breaks the postulate P

can(success) :- advised(P,H), holds(1,P), not holds(1,H), not fact(-H), not fact(M) : opposed(_,H,M).

unresolved(W,K) :- opposed(K,L,M), possible(W,L), possible(W,M).
can(no_new_conflict) :- unresolved(1,K), not unresolved(0,K).

in_scope :- advised(P,_), holds(_,P).
can(locality) :- conclusion(L), holds(W,L), not holds(1-W,L), not in_scope.

#show can/1.
#defined advised/2. #defined conclusion/1. #defined opposed/3. #defined holds/2. #defined possible/2.
