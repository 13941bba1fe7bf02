% A call from the spouse during a meeting at work. The later rule wins, so may_interrupt holds.
fact(at_work; in_a_meeting; call; number_s).

head(r4,-may_interrupt).  body(r4,1,at_work).         body(r4,2,in_a_meeting).  rank(r4,4).
head(r6,disable_ringing). body(r6,1,-may_interrupt).  body(r6,2,call).          rank(r6,6).
head(r7,may_interrupt).   body(r7,1,call).            body(r7,2,number_s).      rank(r7,7).
name(R,R) :- head(R,_).
