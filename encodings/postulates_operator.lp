% The postulates that speak of several revisions, on the table of an operator's results for small bases.
%
%   clingo postulates.lp postulates_operator.lp instances/postulates_operator.lp
%   => least(success,k,1,1) least(weak_success,k,1,1) least(proxy_success,k,1,1) least(weak_proxy_success,k,1,1)
%
% In:   covers(R,X), allows(R,C)   the interpretation of rule R
%       input(R)                   R was given as feedback
%       content(K,S), has(S,R)     base K has the set of rules S. Two bases can differ in backers alone.
%       data(K,R)                  R is a data rule of K
%       start(K)                   K is a base to judge the operator on
%       revised(K,R,L)             K * R = L
%       sequence(K,M)              K * M was revised again, by every input
% Out:  least(Postulate,K,R,Q)     a counterexample. Q is the second feedback, or R if there is none.

rule(R) :- input(R).
rule(R) :- has(_,R).
set(S)  :- content(_,S).

% Definitions 3 and 4.
agree(A,B)    :- allows(A,C), allows(B,C).
conflict(A,B) :- covers(A,X), covers(B,X), not agree(A,B).
looser(A,B)   :- allows(A,C), rule(B), not allows(B,C).
backs(A,R,X)  :- covers(A,X), covers(R,X), not looser(A,R).
backed(S,R,X) :- has(S,A), backs(A,R,X).
misses(S,R)   :- set(S), covers(R,X), not backed(S,R,X).
exceeds(R,A)  :- rule(A), covers(R,X), not backs(A,R,X).
opposes(S,R)  :- has(S,A), conflict(A,R).

% Each single revision goes to postulates.lp.
step(K,R,S,Z)     :- start(K), revised(K,R,L), content(K,S), content(L,Z).
before((K,R),A)   :- step(K,R,S,_), has(S,A).
after((K,R),A)    :- step(K,R,_,Z), has(Z,A).
feedback((K,R),R) :- step(K,R,_,_).
gap((K,R),after,R)    :- step(K,R,_,Z), misses(Z,R).
gap((K,R),before,A)   :- step(K,R,S,Z), has(Z,A), misses(S,A).
gap((K,R),feedback,A) :- step(K,R,_,Z), has(Z,A), exceeds(A,R).
gap((K,R),both,A)     :- step(K,R,S,Z), has(Z,A), covers(A,X), not backed(S,A,X), not backs(R,A,X).
failed(P,K,R,R) :- violated((K,R),P,_,_,_).

% Proxy success: K * r = K * r' for some r' that it enforces, and that r enforces too unless the postulate is the weak
% one. Where part of r is compatible with K, r' must cover a point, or refusing everything would pass.
blocked(S,R,X)  :- has(S,A), covers(A,X), covers(R,X), not agree(A,R).
compatible(K,R) :- step(K,R,S,_), covers(R,X), not blocked(S,R,X).
proxy(K,R,Q)    :- step(K,R,_,Z), step(K,Q,_,Z), not misses(Z,Q), covers(Q,_).
proxy(K,R,Q)    :- step(K,R,_,Z), step(K,Q,_,Z), not covers(Q,_), not compatible(K,R).
own_proxy(K,R)  :- proxy(K,R,Q), not exceeds(Q,R).
failed(proxy_success,K,R,R)      :- step(K,R,_,_), not own_proxy(K,R).
failed(weak_proxy_success,K,R,R) :- step(K,R,_,_), not proxy(K,R,_).

% Uniformity: feedback that conflicts with the same subsets of K retains the same rules. Subsets that are inconsistent
% anyway tell nothing, so it is enough to compare single rules.
tells(S,R,Q) :- content(K,S), start(K), has(S,A), conflict(A,R), input(Q), not conflict(A,Q).
failed(uniformity,K,R,Q) :- removed((K,R),A), after((K,Q),A), content(K,S), not tells(S,R,Q), not tells(S,Q,R).

% Tolerance: no rule comes to conflict with data that had no conflict, and the number of conflicts does not grow.
contested(K) :- data(K,A), content(K,S), opposes(S,A).
failed(data_consistency_preservation,K,R,R) :- start(K), revised(K,R,L), contested(L), not contested(K).
measure(S,N) :- set(S), N = #count { A,B : has(S,A), has(S,B), conflict(A,B), A <= B }.
failed(inconsistency_bounded,K,R,R) :- step(K,R,S,Z), measure(S,M), measure(Z,N), N > M.

% Darwiche and Pearl, for feedback M and then A: One is K * A, and Two is (K * M) * A. Entailment is enforcement.
twice(K,M,A,One,Two) :- sequence(K,M), step(K,A,_,One), revised(K,M,L), revised(L,A,N), content(N,Two), covers(A,_).
differs(K,M,A) :- twice(K,M,A,One,Two), has(One,R), misses(Two,R).
differs(K,M,A) :- twice(K,M,A,One,Two), has(Two,R), misses(One,R).
failed(dp1,K,M,A) :- differs(K,M,A), not exceeds(M,A).
failed(dp2,K,M,A) :- differs(K,M,A), conflict(M,A).
failed(dp3,K,M,A) :- twice(K,M,A,One,Two), not misses(One,M), misses(Two,M).
failed(dp4,K,M,A) :- twice(K,M,A,One,Two), not opposes(One,M), opposes(Two,M).

% Bases are numbered from the smallest up, so the least counterexample is a smallest one.
refuted(P) :- failed(P,_,_,_).
least(P,K,R,Q) :- refuted(P), (K,R,Q) = #min { (L,A,B) : failed(P,L,A,B) }.

#defined data/2. #defined has/2. #defined sequence/2.
#show least/4.
