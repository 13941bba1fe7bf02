% Situations that two worlds decide differently. With situations.lp:
%
%   clingo situations.lp search_diff.lp instances/search.lp
%   => can(ring)
%
% Input. `step` numbers the times that this program is added to one solver.
%   compare(step,K,A,B,L)   the question K is whether worlds A and B can differ on the literal L
%   watch(step,K,A,B,L)     the same, for whether L is possible
%   appraise(step,K,B)      the same, for a value that world B works out
%   unequal(K)              that value differs; kb/analysis/appraisal.py does the arithmetic
% Output
%   can(K)                  they differ in this situation

differs(step,K,B) :- compare(step,K,A,B,L), holds(A,L), not holds(B,L).
differs(step,K,B) :- compare(step,K,A,B,L), holds(B,L), not holds(A,L).
differs(step,K,B) :- watch(step,K,A,B,L), possible(A,L), not possible(B,L).
differs(step,K,B) :- watch(step,K,A,B,L), possible(B,L), not possible(A,L).
differs(step,K,B) :- appraise(step,K,B), unequal(K).
can(K) :- differs(step,K,B), not clash(B).

#show can/1.
#defined appraise/3. #defined unequal/1.
#defined compare/5. #defined watch/5. #defined holds/2. #defined possible/2. #defined clash/1.
