% Situations in which a piece of advice breaks a postulate. World 0 is the policy before it, and world 1 after.
%
%   clingo situations.lp search_advice.lp instances/search.lp
%   => can(success)
%
% Input
%   advised(P,H)       the literal P holds where the advice's conditions for the conclusion H do
%   conclusion(L)      L is the head of a rule in either world
%   opposed(K,L,M)     L and M conflict
%   unequal(K)         the value numbered K differs between the worlds
%   waiting(P)         P is possible where the advice waits for a missing value, or doubts
%   waits              some rule waits, so a conflict counts only once every input is known
% Output
%   can(P)             this situation breaks the postulate P

can(success) :- advised(P,H), holds(1,P), not holds(1,H), not fact(-H), not fact(M) : opposed(_,H,M).

unresolved(W,K) :- opposed(K,L,M), possible(W,L), possible(W,M).
can(no_new_conflict) :- unresolved(1,K), not unresolved(0,K), not incomplete : waits.

in_scope :- advised(P,_), holds(_,P).
in_scope :- waiting(P), possible(1,P).
can(locality) :- conclusion(L), holds(W,L), not holds(1-W,L), not in_scope.
can(locality) :- unequal(_), not in_scope.

#show can/1.
#defined advised/2. #defined conclusion/1. #defined opposed/3. #defined holds/2. #defined possible/2.
#defined unequal/1. #defined waiting/1. #defined waits/0.
