% An operator that refuses everything, on the empty base. Rule 0 covers no point.
input(0;1). allows((0;1),sell). covers(1,red).
start(k). content(k,empty).
revised(k,(0;1),k).
