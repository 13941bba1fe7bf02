% The input of semantics.lp, from a knowledge base as people state it. This is the front of a stand-alone program:
%
%   clingo semantics.lp knowledge.lp instances/phone.lp --heuristic=Domain --dom-mod=5,16
%   => holds(at_work) holds(in_a_meeting) holds(call) holds(number_s) holds(may_interrupt)
%
% It costs a ground rule for each pair of conflicting rules. kb/instance.py builds the same input in linear size.
%
% Input
%   fact(L)          L is in the context
%   head(R,H)        rule R concludes H
%   body(R,I,L)      L is condition number I of R, counted from 1
%   unless(R,E)      R has the exception E, whose conditions are body(E,I,L)
%   waits(R), doubts(R), comparison(L)   as in semantics.lp
%   name(R,N)        R is an instance of the rule named N
%   rank(N,K)        a higher rank wins
%   prefers(N,M)     N wins over M, whatever their ranks
%   conflict(L,M)    L and M cannot both hold

% What modus ponens can reach; rules with variables are instantiated over this.
derivable(L) :- fact(L).
derivable(H) :- head(_,H).

% The first I conditions of R are the conjunction (R,I).
first(R,0,0) :- head(R,_).
first(E,0,0) :- unless(_,E).
first(R,I,(R,I)) :- body(R,I,_).
conjunct((R,I),L,Rest) :- body(R,I,L), first(R,I-1,Rest).
whole(R,B) :- first(R,I,B), not body(R,I+1,_).
rule(R,B,H) :- head(R,H), whole(R,B).
exception(R,B) :- unless(R,E), whole(E,B).

opposes(L,M) :- conflict(L,M), L != M.
opposes(M,L) :- opposes(L,M).
side(L,L) :- opposes(L,_).

% R2 attacks R1 if their heads conflict and R1 has no priority over R2.
conflicting(R,Q) :- head(R,H), head(Q,-H).
conflicting(R,Q) :- head(R,H), opposes(H,G), head(Q,G).
above(R,Q) :- conflicting(R,Q), name(R,N), name(Q,M), prefers(N,M).
above(R,Q) :- conflicting(R,Q), name(R,N), name(Q,M), rank(N,K), rank(M,J), K > J, not prefers(M,N).
rival(R,Q) :- conflicting(R,Q), not above(R,Q).

% Treating all literals as one cycle is exact. Only a rule whose head rests on itself needs its body looked into.
rests_on(H,L) :- head(R,H), body(R,_,L), head(_,L).
rests_on(H,M) :- rests_on(H,L), head(R,L), body(R,_,M), head(_,M).
cycle(L,all) :- derivable(L).
loop(R,B) :- rule(R,B,H), rests_on(H,H).
loop(R,0) :- rule(R,_,H), not rests_on(H,H).

#defined head/2. #defined body/3. #defined unless/2. #defined name/2. #defined rank/2. #defined prefers/2.
#defined conflict/2.
