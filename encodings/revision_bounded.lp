% Take the feedback, and drop as little as keeps inconsistency from growing (section 5, on the consistency postulate).
% The measure is the number of conflicting pairs of rules.
%
%   clingo revision_bounded.lp instances/revision_bounded.lp
%   => dropped(1)
%
% In:   rival(R,Size)     R conflicts with the feedback, and stands for Size rules (rows of the table come in blocks)
%       new(R,N)          keeping R adds N conflicts with the feedback
%       old(A,B,N)        the base had N conflicts between A and B
% Out:  dropped(R)

{ dropped(R) } :- rival(R,_).

mended(A,B) :- old(A,B,_), dropped(A).
mended(A,B) :- old(A,B,_), dropped(B).

:- #sum { N,R : new(R,N), not dropped(R); -N,A,B : old(A,B,N), mended(A,B) } > 0.

% As few rules as possible, and then the least entrenched, which have the highest numbers.
#minimize { Size@2,R : dropped(R), rival(R,Size); -R@1,R : dropped(R) }.

#defined old/3.
#show dropped/1.
