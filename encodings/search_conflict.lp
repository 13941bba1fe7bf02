% Conflicts that nothing resolves. With situations.lp:
%
%   clingo situations.lp search_conflict.lp instances/search.lp --enum-mode=brave --opt-mode=ignore
%   => can(crowded(beep)) can(conflict(beep))
%
% Input, of world 0. `step` numbers the times that this program is added to one solver.
%   among(step,G,L)       L is one of the group G of conclusions that conflict
%   opposed(step,K,L,M)   K names the pair of conflicting conclusions L and M
%   waits                 some rule waits, so a conflict counts only once every input is known
% Output
%   can(crowded(G))       two of the group are possible at once
%   can(conflict(K))      there are arguments for both L and M, and neither is defeated

can(crowded(G)) :- among(step,G,_), 2 { possible(0,L) : among(step,G,L) }, not incomplete : waits.
can(conflict(K)) :- opposed(step,K,L,M), possible(0,L), possible(0,M), not incomplete : waits.

#show can/1.
#defined among/3. #defined opposed/4. #defined possible/2. #defined waits/0.
