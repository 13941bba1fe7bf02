% The grounded model of a knowledge base in a context (Machine Coaching, section 4), found without listing arguments.
% It is the answer set that is minimal in holds/1:
%
%   clingo semantics.lp knowledge.lp instances/phone.lp --heuristic=Domain --dom-mod=5,16
%   => holds(at_work) holds(in_a_meeting) holds(call) holds(number_s) holds(may_interrupt)
%
% Input. A literal L has the complement -L. knowledge.lp derives all this from rules and priorities as people state them.
%   fact(L)             L is in the context
%   rule(R,B,H)         rule R has the body B and the head H
%   conjunct(B,L,Rest)  the conjunction B is L and Rest; 0 is the empty conjunction
%   exception(R,B)      the conjunction B switches R off
%   waits(R)            R stands for as long as a missing value might make it apply: a firm rule, or an earlier case
%   doubts(R)           R attacks until an exception holds, and concludes nothing: "only if"
%   comparison(L)       L compares a number, time, date or category, so it is either true or false, if perhaps not known
%   side(L,S)           declared conflicts: each literal of side S conflicts with each literal ...
%   opposes(S,T)        ... of side T
%   exclusive(H)        optional: no rule concludes -H, and the others that conflict with H conflict with each other too.
%                       It changes nothing but live/1, and spares the ground program a cycle.
%   rival(R,T)          T is a rule, or a set of rules, that conflicts with R and over which R has no priority
%   member(T,U)         U, a rule or a set, is part of the set T; sets keep a total order linear in size
%   loop(R,B)           the head of R lies on a cycle of rules, and B is the part of its body on that cycle
%   searching           a search wants applies/1
%   cycle(L,C)          L lies on the cycle C
% Output
%   holds(L)            an argument for L is in
%   possible(L)         an argument for L is not out
%   live(R)             an argument with the crown R can still attack
%   applies(R)          the conditions of R hold, and no exception does
%   accepted(R)         the arguments for the body of R that are in stay in with R on top
%   clash               the context breaks a declared conflict

concluded(H) :- rule(_,_,H).

% Premises are axiomatic: a fact attacks every rule against it, and nothing attacks a fact.
stated(S) :- side(L,S), fact(L).
overruled(H) :- concluded(H), fact(-H).
overruled(H) :- concluded(H), side(H,S), opposes(S,T), stated(T).
clash :- opposes(S,T), stated(S), stated(T).

% In: the body is in, and every attack on the rule is out.
holds(L) :- fact(L).
holds(H) :- rule(R,B,H), all_hold(B), not attacked(R), not doubted(R), not overruled(H).
all_hold(0).
all_hold(B) :- conjunct(B,L,Rest), all_hold(Rest), holds(L).

% Out: a conflicting literal holds, or the body is out.
taken(S) :- side(L,S), holds(L).
contradicted(H) :- concluded(H), holds(-H).
contradicted(H) :- concluded(H), side(H,S), opposes(S,T), taken(T).
standing(R) :- rule(R,B,_), all_possible(B), not excepted(R).
possible(L) :- fact(L).
possible(H) :- rule(R,_,H), standing(R), not contradicted(H).
all_possible(0).
all_possible(B) :- conjunct(B,L,Rest), all_possible(Rest), possible(L).

% A missing value has some value. What some value would make possible is open, and only rules that wait look at that.
standing(R) :- waits(R), rule(R,B,_), all_open(B), not excepted(R).
awaited(B) :- waits(R), rule(R,B,_).
awaited(Rest) :- awaited(B), conjunct(B,_,Rest).
awaited(B) :- needed(H), rule(_,B,H).
needed(L) :- awaited(B), conjunct(B,L,_).
open(L) :- needed(L), possible(L).
open(L) :- needed(L), comparison(L), not holds(-L).
open(H) :- needed(H), rule(R,B,H), all_open(B), not excepted(R), not contradicted(H).
all_open(0).
all_open(B) :- awaited(B), conjunct(B,L,Rest), all_open(Rest), open(L).

% A rule wins only when its exception is not possible, and stops attacking only when the exception holds.
doubted(R) :- exception(R,B), all_possible(B).
doubted(R) :- doubts(R).
excepted(R) :- exception(R,B), all_hold(B).

% Last-link priorities, with no team defeat: one rule has to beat all its live rivals.
attacked(R) :- rival(R,T), live(T).
live(T) :- member(T,U), live(U).
live(R) :- attacker(R), rule(R,_,H), standing(R), not withdrawn(H), not circular(R).
attacker(R) :- rival(_,R).
attacker(R) :- member(_,R).

% A third literal can defeat an attacker only through a declared conflict. Asking only there keeps acyclic policies stratified.
withdrawn(H) :- side(H,_), contradicted(H), not exclusive(H).
% Among the values of one quantity, a third that holds has defeated the attacked rule as well, so only a denial counts.
withdrawn(H) :- exclusive(H), holds(-H).

% Arguments are minimal, so a rule attacks only if its body is possible without its own head.
circular(R) :- loop(R,B), B != 0.
avoided(H,C) :- attacker(R), circular(R), rule(R,_,H), cycle(H,C).
live(R) :- attacker(R), circular(R), rule(R,_,H), loop(R,B), all_without(H,B), standing(R), not withdrawn(H).
without(H,L) :- avoided(H,C), cycle(L,C), L != H, fact(L).
without(H,L) :- avoided(H,C), cycle(L,C), L != H, rule(R,_,L), loop(R,0), standing(R), not contradicted(L).
without(H,L) :- all_without(H,B), B != 0, loop(R,B), rule(R,_,L), L != H, standing(R), not contradicted(L).
all_without(H,B) :- without(H,L), conjunct(B,L,0).
all_without(H,B) :- without(H,L), conjunct(B,L,Rest), all_without(H,Rest).

% Once a literal holds, every attack on a rule for it is out. The dual representation is the accepted rules that crown an argument.
accepted(R) :- rule(R,B,H), all_hold(B), holds(H), not doubted(R).
applies(R) :- rule(R,B,_), all_hold(B), not excepted(R), searching.

#show holds/1.
#defined fact/1. #defined rule/3. #defined conjunct/3. #defined exception/2. #defined side/2. #defined opposes/2.
#defined waits/1. #defined doubts/1. #defined comparison/1. #defined exclusive/1.
#defined searching/0. #defined rival/2. #defined member/2. #defined loop/2. #defined cycle/2.
