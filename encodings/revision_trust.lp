% Who gives way where feedback conflicts with a rule of the base (sections 4 and 6 of the belief change paper).
%
%   clingo revision_trust.lp instances/revision_trust.lp
%   => yields(f,row) yields(f,heavy) wins(f,light)
%
% In:   setting(S)        s1, s2, s3, or another operator
%       conflict(F,R)     feedback F and rule R leave some point no class
%       data(R)           R is a data rule, or rows of the table
%       protected(R)      R is marked as protected
%       weight(X,W)       the data that a rule or feedback agrees with, times its backers
%       coherent(F)       F is τ-coherent with the data, for some τ below 1
%       incredible(F)     the data speaks against F
% Out:  wins(F,R)         R gives way
%       yields(F,R)       F gives way, where it meets R
%       bars(F,R)         because of R, no feedback is taken at all
%       A conflict with none of these is tolerated.

% These take feedback whole or not at all. The others can take a part.
whole :- setting(s1; partial_meet; kernel; screened; credibility_limited; bounded_inconsistency).

% These put the feedback above the data.
credulous :- setting(s1; partial_meet; kernel; credibility_limited; bounded_inconsistency).

% What never gives way: K_p in section 6.
firm(R) :- protected(R).
firm(R) :- data(R), not credulous.
firm(R) :- conflict(_,R), setting(s3).

% Tolerance: of data that a coherent enough rule contradicts, and of conflicts that spare the data.
tolerated(F,R) :- conflict(F,R), coherent(F), data(R), not protected(R), not credulous.
tolerated(F,R) :- conflict(F,R), setting(data_consistent), not firm(R).

% In the balanced setting the heavier side stays. A tie goes to existing knowledge.
stays(F,R) :- conflict(F,R), not tolerated(F,R), firm(R).
stays(F,R) :- conflict(F,R), not tolerated(F,R), setting(s2), weight(F,V), weight(R,W), V <= W.
stays(F,R) :- conflict(F,R), incredible(F).

bars(F,R)   :- stays(F,R), whole.
yields(F,R) :- stays(F,R), not whole.
wins(F,R)   :- conflict(F,R), not tolerated(F,R), not stays(F,R), not bars(_,_).

#defined conflict/2. #defined data/1. #defined protected/1. #defined weight/2.
#defined coherent/1. #defined incredible/1.
#show wins/2. #show yields/2. #show bars/2.
