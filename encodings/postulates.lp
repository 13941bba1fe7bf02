% The twelve postulates on one revision K * r (section 5 of the belief change paper).
%
%   clingo postulates.lp instances/postulates.lp
%   => witness(t,inclusion,foreign,3,3) witness(t,weak_inclusion,foreign,3,3) witness(t,inclusion_s3,beyond_feedback,3,3) witness(t,relevance,replaced,1,3)
%
% In:   before(T,R), after(T,R), feedback(T,R)
%                         the rules of revision T. Rules with the same interpretation have the same name.
%       conflict(A,B)     A and B leave some point no class (Definition 4). A rule may conflict with itself.
%       gap(T,Set,R)      before, after, feedback or both (K ∪ {r}) does not enforce R (Definition 3)
%       explain           asks for witness/5, the least of the violations of each postulate
% Out:  violated(T,Postulate,Fault,A,B)
%                         with the rules that show it. A postulate with no such atom holds.

clash(A,B) :- conflict(A,B).
clash(A,B) :- conflict(B,A).

% K ∪ {r}, and what the revision did to it.
given(T,R)   :- before(T,R).
given(T,R)   :- feedback(T,R).
removed(T,R) :- before(T,R), not after(T,R).
added(T,R)   :- after(T,R), not before(T,R).
foreign(T,R) :- after(T,R), not given(T,R).
omitted(T,R) :- feedback(T,R), not after(T,R).

% Conflicts within a set, in two steps so that the grounder never tries every pair of rules.
member(T,before,R) :- before(T,R).
member(T,given,R)  :- given(T,R).
member(T,after,R)  :- after(T,R).
opposes(T,Set,A,B) :- member(T,Set,A), clash(A,B).
within(T,Set,A,B)  :- opposes(T,Set,A,B), member(T,Set,B).
inconsistent(T,Set) :- within(T,Set,_,_).

% Success: K * r enforces r. Weak success: it does so if K ∪ {r} is consistent.
violated(T,success,unenforced,R,R)      :- feedback(T,R), gap(T,after,R).
violated(T,weak_success,unenforced,R,R) :- feedback(T,R), gap(T,after,R), not inconsistent(T,given).

% Relative success: r is in K * r, or K * r = K.
violated(T,relative_success,removed,R,F) :- omitted(T,F), removed(T,R).
violated(T,relative_success,added,R,F)   :- omitted(T,F), added(T,R).

% Inclusion: K * r is a subset of K ∪ {r}. Weak inclusion: it is so if r is in K * r.
violated(T,inclusion,foreign,R,R)      :- foreign(T,R).
violated(T,weak_inclusion,foreign,R,R) :- foreign(T,R), not omitted(T,_).

% Inclusion for each setting: whatever else is in K * r is enforced by K, by K ∪ {r}, or by r.
violated(T,inclusion_s1,beyond_base,R,R)     :- foreign(T,R), gap(T,before,R).
violated(T,inclusion_s2,beyond_both,R,R)     :- foreign(T,R), gap(T,both,R).
violated(T,inclusion_s3,beyond_feedback,R,R) :- foreign(T,R), gap(T,feedback,R).

% Consistency: K * r is consistent. Its preservation: it is so if K is.
violated(T,consistency,conflict,A,B)              :- within(T,after,A,B).
violated(T,consistency_preservation,conflict,A,B) :- within(T,after,A,B), not inconsistent(T,before).

% Core-retainment: a removed rule makes some consistent subset of K ∪ {r} inconsistent. Conflicts are pairwise, so
% that subset can be one rule, or none.
rival(T,R,S)  :- within(T,given,R,S), removed(T,R), not clash(S,S).
at_fault(T,R) :- rival(T,R,_).
at_fault(T,R) :- removed(T,R), clash(R,R).
violated(T,core_retainment,innocent,R,R) :- removed(T,R), not at_fault(T,R).

% Relevance: that subset also contains K * r. So K * r is a consistent part of K ∪ {r}, to which a rival can be added.
barred(T,S) :- opposes(T,after,_,S).
needed(T,R) :- rival(T,R,S), not barred(T,S).
needed(T,R) :- removed(T,R), clash(R,R).
removes(T)  :- removed(T,_).
first_removed(T,R) :- removes(T), R = #min { S : removed(T,S) }.
violated(T,relevance,innocent,R,R)   :- removed(T,R), not at_fault(T,R).
violated(T,relevance,replaced,R,N)   :- first_removed(T,R), foreign(T,N).
violated(T,relevance,unmended,A,B)   :- removes(T), within(T,after,A,B).
violated(T,relevance,needless,R,R)   :- at_fault(T,R), not needed(T,R), not foreign(T,_).

% One witness is enough for each postulate.
fails(T,P) :- violated(T,P,_,_,_), explain.
witness(T,P,Fault,A,B) :- fails(T,P), (Fault,A,B) = #min { (F,X,Y) : violated(T,P,F,X,Y) }.

#defined conflict/2. #defined gap/3. #defined before/2. #defined after/2. #defined feedback/2. #defined explain/0.
#show witness/5.
