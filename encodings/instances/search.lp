% Two inputs, and two worlds written out by hand. World 0 rings for a call. World 1 adds: do not ring when busy.
option((call; busy), (yes; no)).
settles(V,yes,V) :- option(V,yes).
settles(V,no,-V) :- option(V,no).

holds(0..1,L) :- fact(L).
holds(0,ring) :- fact(call).
holds(1,ring) :- fact(call), not fact(busy).
holds(1,-ring) :- fact(busy).
possible(W,L) :- holds(W,L).
applies(0,r1) :- fact(call).
accepted(0,r1) :- fact(call).

compare(step,ring,0,1,ring).
way(silent,g). needs(g,1,call). avoids(g,1,ring).
named(r1,r1).
advised(call,ring). conclusion(ring).

% In world 0, nothing ranks "beep for a call" and "do not beep when busy".
possible(0,beep) :- fact(call).
possible(0,-beep) :- fact(busy).
among(step,beep,(beep; -beep)). opposed(step,beep,beep,-beep).

:- not can(_).
