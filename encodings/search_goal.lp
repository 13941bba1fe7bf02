% Situations in which some literals hold and others do not: what it would take, an invariant broken, a rule overridden.
%
%   clingo situations.lp search_goal.lp instances/search.lp
%   => can(silent)
%
% Input
%   way(K,G)           G is one way to reach the goal K
%   needs(G,W,L)       in that way L holds in world W
%   avoids(G,W,L)      in that way L does not hold in world W
%   complete(G)        in that way every variable is known
% Output
%   can(K)             the goal is reached in this situation

missed(G) :- needs(G,W,L), not holds(W,L).
missed(G) :- avoids(G,W,L), holds(W,L).
missed(G) :- complete(G), incomplete.
can(K) :- way(K,G), not missed(G).

#show can/1.
#defined way/2. #defined needs/3. #defined avoids/3. #defined complete/1. #defined holds/2.
