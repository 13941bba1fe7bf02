% Every situation over some inputs, the smallest first. Each search_*.lp adds what to look for among them.
%
%   clingo situations.lp search_diff.lp instances/search.lp
%   => can(ring)
%
% Input
%   option(V,O)      the variable V can be given the value O: true or false, or a stretch between two thresholds
%   settles(V,O,L)   that value makes the literal L a fact
%   settles(V,O,P,L) so does each of its values from O to P, which are numbered from 0
%   jointly(V,O,W,P,L)  the two values together make L a fact, as when two quantities are compared
%   excludes(V,O,W,P)  two values that no calendar has together
%   present(V,O)     the value that V has now, if the search starts from a situation
%   pinned(V)        V cannot be unknown, because something is known of it for good
% Output
%   fact(L)          the situation, which semantics.lp turns into holds/2, possible/2 and so on, once for each world.
%                    A world is one version of a policy. kb/analysis/circuit.py unrolls its cycles, so that its atoms are
%                    those of the grounded model and not of just any answer set.

variable(V) :- option(V,_).

% A variable has one value or is unknown.
{ pick(V,O) : option(V,O) } 1 :- variable(V).
known(V) :- pick(V,_).
upto(V,O) :- pick(V,O), settles(V,_,_,_).
upto(V,O) :- upto(V,O-1), option(V,O).
fact(L) :- pick(V,O), settles(V,O,L).
fact(L) :- settles(V,O,P,L), upto(V,P), not upto(V,O-1).
fact(L) :- jointly(V,O,W,P,L), pick(V,O), pick(W,P).

:- fact(L), fact(-L).
:- pinned(V), not known(V).
:- excludes(V,O,W,P), pick(V,O), pick(W,P).

changed(V) :- known(V), not present(V,_).
changed(V) :- present(V,O), not pick(V,O).
incomplete :- variable(V), not known(V).

% The fewest changes; of those, the ones that say something rather than take it back.
#minimize { 1@2,V : changed(V); 1@1,V : present(V,_), not known(V) }.

#show.
#defined option/2. #defined settles/3. #defined settles/4. #defined jointly/5. #defined excludes/4.
#defined present/2. #defined pinned/1.
