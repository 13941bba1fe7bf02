% Active coaching: the situation that settles most of what a learner is unsure of. Load it with the learner's rules:
%
%   clingo semantics.lp knowledge.lp coaching_probe.lp instances/coaching_probe.lp
%   => pick(call,yes) pick(busy,yes) pick(boss,yes) pick(night,yes) holds(call) holds(busy) holds(boss) holds(night) holds(ring)
%
% Input, beside that of semantics.lp
%   option(C,O)      O is one of the things that a situation may say about the input C ...
%   gives(C,O,L)     ... and it states or settles L
%   under(R,Q)       Q is the next stronger rule with the same conclusion as R
%   untried(R,L,W)   an exception to R for the case L would not have been noticed yet; W is the worth of finding out
%   unproved(R,Q,W)  R is ranked above its rival Q, but nothing has shown that yet
% Output
%   pick(C,O)        the situation

% A situation says one thing about each input.
1 { pick(C,O) : option(C,O) } 1 :- option(C,_).
fact(L) :- pick(C,O), gives(C,O,L).
:- clash.

% A rule decides when no stronger rule for its conclusion applies.
applies(R) :- rule(R,B,_), all_hold(B), not excepted(R).
covered(R) :- under(R,Q), applies(Q).
covered(R) :- under(R,Q), covered(Q).
decides(R) :- accepted(R), not covered(R).

% An unknown exception to R is missed by the coach if R decides, and also if the exception's side wins anyway.
exposed(R) :- decides(R).
exposed(R) :- applies(R), rule(R,_,H), not holds(H).

#maximize { W,R,L,exception : untried(R,L,W), exposed(R), holds(L) }.
#maximize { W,R,Q,priority : unproved(R,Q,W), decides(R), applies(Q) }.

#show pick/2.
#defined under/2. #defined untried/3. #defined unproved/3. #defined option/2. #defined gives/3.
